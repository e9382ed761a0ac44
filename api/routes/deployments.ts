import { createHash } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import Type from 'typebox';
import { deploy } from '../../store/deployments.js';
import { Refusal } from '../../store/refusal.js';
import { storableText } from '../../store/storable.js';
import type { Upload } from '../../store/uploads.js';
import { listCaseTypes, readCaseType } from '../../store/views/case-types.js';
import { CaseTypeView, CaseTypeWithSchema, DeploymentView } from '../../store/views/shapes.js';
import { deskHeaders } from '../desk.js';
import { needs } from '../guard.js';
import { problems } from '../problems.js';
import { Exactly, Name, PageOf, paging, type Routes } from '../route-parts.js';

/** A deployment may be as large as this many models of the greatest size. */
const largestModelsInOne = 4;

const create = {
  operationId: 'deploy',
  summary: 'Deploy one BPMN file as the body, or several with their resources as multipart/form-data: all or none',
  headers: deskHeaders.perform,
  querystring: Exactly({ name: Type.Optional(Name) }),
  response: { 200: DeploymentView, 201: DeploymentView, ...problems },
};

const Files = { type: 'object', additionalProperties: { type: 'string', format: 'binary' } };
const body = {
  content: { 'application/xml': { schema: { type: 'string' } }, 'multipart/form-data': { schema: Files } },
};

const list = {
  operationId: 'listCaseTypes',
  summary: 'List the latest version of each case type',
  querystring: Exactly(paging(Name)),
  response: { 200: PageOf(CaseTypeView), ...problems },
};

const read = {
  operationId: 'getCaseType',
  summary: "Read a case type with its dossier's JSON Schema, by default in its latest version",
  params: Type.Object({ name: Name }),
  querystring: Exactly({ version: Type.Optional(Type.Integer({ minimum: 1, maximum: 2 ** 31 - 1 })) }),
  response: { 200: CaseTypeWithSchema, ...problems },
};

export const deploymentRoutes: Routes = async (app, { store, desk }) => {
  // Whatever the content type: curl calls a file a form unless it is told otherwise.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, async (_: FastifyRequest, bytes: Buffer) => bytes);

  app.post(
    '/v1/deployments',
    {
      schema: create,
      bodyLimit: store.policy.limits.modelBytes * largestModelsInOne,
      config: {
        ...needs('deploy'),
        bodyLimitSetting: 'CASELINE_MAX_MODEL_BYTES',
        swaggerTransform: ({ schema, url }) => ({ schema: { ...schema, body }, url }),
      },
    },
    async (request, reply) => {
      const uploads = await uploadsOf(request, request.query.name ?? 'model.bpmn');
      const digests = uploads.map(({ bytes }) => createHash('sha256').update(bytes).digest('hex'));
      const deployment = await desk.perform(request, await deploy(store, uploads, request.caller.user), digests);
      return reply.code(deployment.changed ? 201 : 200).send(deployment);
    },
  );

  app.get('/v1/case-types', { schema: list, config: needs('signed-in') }, ({ access, query }) =>
    listCaseTypes(store.db, access, query),
  );

  app.get('/v1/case-types/:name', { schema: read, config: needs('signed-in') }, ({ access, params, query }) =>
    readCaseType(store, access, params.name, query.version),
  );
};

async function uploadsOf({ headers, body }: FastifyRequest, name: string): Promise<Upload[]> {
  const bytes = (body as Buffer | undefined) ?? Buffer.alloc(0);
  const type = headers['content-type'] ?? '';
  if (!/^multipart\//i.test(type)) return [{ name, bytes }];

  const malformed = (cause: string) =>
    new Refusal('BODY_MALFORMED', cause, 'Send each model as a file, as "curl -F file=@model.bpmn" does.');
  const form = await new Response(bytes, { headers: { 'content-type': type } }).formData().catch(() => {
    throw malformed('The body is not valid multipart/form-data.');
  });
  // Text fields are left out: tools made for other engines send some, such as a deployment's name.
  const files = [...form.values()].filter((part) => typeof part !== 'string');
  if (files.length === 0) throw malformed('The form holds no file.');
  return Promise.all(
    files.map(async (file) => ({ name: storableText(file.name, 255), bytes: Buffer.from(await file.arrayBuffer()) })),
  );
}
