import type { FastifyInstance, FastifyRequest } from 'fastify';
import { storableText } from '../engine/storable.js';
import type { Upload } from '../store/deployments/uploads.js';
import { Refusal } from '../store/refusal.js';
import type { Store } from '../store/store.js';
import { needs } from './needs.js';

/** A request may be as large as this many models of the greatest size. */
const largestModelsInOne = 4;

const Files = { type: 'object', additionalProperties: { type: 'string', format: 'binary' } };
const body = {
  content: { 'application/xml': { schema: { type: 'string' } }, 'multipart/form-data': { schema: Files } },
};

/** Has a plugin's routes take files, and returns their options. */
export function takeUploads(app: FastifyInstance, { policy }: Store) {
  // Whatever the content type: curl calls a file a form unless it is told otherwise.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, async (_: FastifyRequest, bytes: Buffer) => bytes);
  return {
    bodyLimit: policy.limits.modelBytes * largestModelsInOne,
    config: {
      ...needs('deploy'),
      bodyLimitSetting: 'CASELINE_MAX_MODEL_BYTES',
      swaggerTransform: ({ schema, url }: { schema: object; url: string }) => ({ schema: { ...schema, body }, url }),
    },
  };
}

/** `name` is for a body that is one file. */
export async function uploadsOf(
  { headers, body }: FastifyRequest,
  name = 'model.bpmn',
): Promise<{ uploads: Upload[]; form?: FormData }> {
  const bytes = (body as Buffer | undefined) ?? Buffer.alloc(0);
  const type = headers['content-type'] ?? '';
  if (!/^multipart\//i.test(type)) return { uploads: [{ name, bytes }] };

  const malformed = (cause: string) =>
    new Refusal('BODY_MALFORMED', cause, 'Send each model as a file, as "curl -F file=@model.bpmn" does.');
  const form = await new Response(bytes, { headers: { 'content-type': type } }).formData().catch(() => {
    throw malformed('The body is not valid multipart/form-data.');
  });
  // Text fields are left out: tools made for other engines send some, such as a deployment's name.
  const files = [...form.values()].filter((part) => typeof part !== 'string');
  if (files.length === 0) throw malformed('The form holds no file.');
  const uploads = await Promise.all(
    files.map(async (file) => ({ name: storableText(file.name, 255), bytes: Buffer.from(await file.arrayBuffer()) })),
  );
  return { uploads, form };
}
