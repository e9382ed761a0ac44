import { readModels } from '../../engine/index.js';
import { type TestOptions, testProject } from '../../sdk/testing/index.js';
import { type Attributes, extensions, type ModelBuilder, model, tag } from '../engine/model-builder.js';
import type { Api } from '../support/api.js';
import { temporaryFolder } from '../support/folders.js';

export const schema = {
  type: 'object',
  required: ['amount'],
  additionalProperties: false,
  properties: {
    amount: { type: 'number', minimum: 0 },
    note: { type: ['string', 'null'] },
    urgent: { type: 'boolean' },
    lines: { type: 'array', items: { type: 'object', properties: { cents: { type: 'integer' } } } },
  },
};

export const checked = (id: string, attributes: Attributes = {}) =>
  model(id, { 'caseline:dossierSchema': 'claim.schema.json', ...attributes });

export const deriving = (id: string, attributes: Attributes, ...rules: string[]) =>
  model(id).raw(extensions(tag('caseline:metadata', attributes, rules.join(''))));

export const label = (name: string, value: string) => tag('caseline:label', { name, value });
export const people = (part: string, value: string) => tag('caseline:people', { part, value });
export const link = (relation: string, end: Attributes) => tag('caseline:link', { relation, ...end });

/** Reads a model whose schema is this JSON, text or these bytes. */
export function readSchema(content: unknown) {
  const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
  const bytes = Buffer.from(isRaw ? content : JSON.stringify(content));
  return readModels(checked('claim').end().xml(), async () => bytes);
}

export function kitFor(builder: ModelBuilder, options: TestOptions = {}) {
  const folder = temporaryFolder({ 'claim.bpmn': builder.xml(), 'claim.schema.json': JSON.stringify(schema) });
  return testProject({ ...options, folder, models: ['.'] });
}

export async function upload(api: Api, files: Record<string, string>) {
  const form = new FormData();
  for (const [name, content] of Object.entries(files)) form.append('file', new Blob([content]), name);
  const encoded = new Response(form);
  const headers = { 'content-type': encoded.headers.get('content-type') };
  return api.call('POST', '/v1/deployments', Buffer.from(await encoded.arrayBuffer()), headers);
}

export const deployChecked = (api: Api, builder: ModelBuilder, json: object = schema) =>
  upload(api, { 'claim.bpmn': builder.xml(), 'claim.schema.json': JSON.stringify(json) });

export const patch = (api: Api, { id }, body: unknown, ifMatch = '*', headers = {}) =>
  api.call('PATCH', `/v1/cases/${id}/dossier`, body, {
    'content-type': `application/${Array.isArray(body) ? 'json' : 'merge'}-patch+json`,
    ...(ifMatch && { 'if-match': ifMatch }),
    ...headers,
  });

export const readDossier = (api: Api, { id }) => api.call('GET', `/v1/cases/${id}/dossier`);
