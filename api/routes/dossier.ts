import type { FastifyReply, FastifyRequest } from 'fastify';
import Type from 'typebox';
import type { Variables } from '../../engine/index.js';
import { patchDossier, readDossier, tagOf } from '../../store/dossier/patch.js';
import type { Patch } from '../../store/dossier/patch-formats.js';
import { caseNotFound, Refusal } from '../../store/refusal.js';
import { CaseView } from '../../store/shapes/cases.js';
import { Dossier } from '../../store/shapes/common.js';
import { deskHeaders } from '../desk.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import { IdInPath, idOf, type Routes } from '../route-parts.js';
import { parseJsonBody } from '../validation.js';

const [mergePatch, jsonPatch] = ['application/merge-patch+json', 'application/json-patch+json'];

const Pointer = Type.String({ pattern: '^(/|$)', maxLength: 2000 });
const Operation = Type.Refine(
  Type.Object({
    op: Type.Enum(['add', 'remove', 'replace', 'move', 'copy', 'test']),
    path: Pointer,
    from: Type.Optional(Pointer),
    value: Type.Optional(Type.Unknown()),
  }),
  (operation) => operation.op === 'remove' || (/move|copy/.test(operation.op) ? 'from' : 'value') in operation,
  ({ op }) => `must have "${/move|copy/.test(op) ? 'from' : 'value'}"`,
);

const read = {
  operationId: 'getDossier',
  summary: "Read a case's dossier, with its ETag",
  params: IdInPath,
  response: { 200: Dossier, ...problems },
};

const patch = {
  operationId: 'patchDossier',
  summary: 'Change the dossier at once, if it is as it was read. In a merge patch, null removes a field',
  headers: Type.Object({
    ...deskHeaders.both.properties,
    'if-match': Type.Optional(Type.String({ description: 'Required: the ETag that was read, or * for any.' })),
  }),
  params: IdInPath,
  body: {
    content: {
      [mergePatch]: { schema: Dossier },
      'application/json': { schema: Dossier },
      [jsonPatch]: { schema: Type.Array(Operation, { maxItems: 1000 }) },
    },
  },
  response: {
    200: Type.Union([Dossier, CaseView], { description: 'The dossier. With `Prefer: wait`, the case.' }),
    ...problems,
  },
};

export const dossierRoutes: Routes = async (app, { store, desk }) => {
  app.addContentTypeParser([mergePatch, jsonPatch], { parseAs: 'buffer' }, parseJsonBody);

  app.get('/v1/cases/:id/dossier', { schema: read, config: needs('read', 'case') }, async ({ params }, reply) => {
    const dossier = await readDossier(store.db, idOf(params, caseNotFound));
    tag(reply, dossier);
    return dossier;
  });

  const patching = { schema: patch, config: needs('edit', 'case'), preValidation: refuseMislabelledJsonPatch };
  app.patch('/v1/cases/:id/dossier', patching, async (request, reply) => {
    const { caller, params, headers } = request;
    const caseId = idOf(params, caseNotFound);
    const [tags, body] = [tagsIn(headers['if-match']), request.body as Patch | undefined];
    if (!body) throw new Refusal('BODY_MALFORMED', 'The request has no patch.', `Send one as ${mergePatch}.`);
    const dossier = await desk.perform(request, patchDossier(caller.user, caseId, tags, body), [tags, body]);
    const atRest = await desk.caseAtRest(reply, { caseId });
    tag(reply, atRest?.dossier ?? dossier);
    return atRest ?? dossier;
  });
};

async function refuseMislabelledJsonPatch({ body, headers }: FastifyRequest): Promise<void> {
  if (!Array.isArray(body) || headers['content-type']?.toLowerCase().startsWith(jsonPatch)) return;
  const fix = `Send a JSON Patch with "Content-Type: ${jsonPatch}".`;
  throw new Refusal('REQUEST_INVALID', 'A merge patch is an object, and this body is a list.', fix);
}

const tag = (reply: FastifyReply, dossier: Variables) =>
  reply.header('etag', `"${tagOf(dossier)}"`).header('accept-patch', `${mergePatch}, ${jsonPatch}`);

/** A proxy that compresses the answer marks its tag as weak, and a shell eats the quotes. Either way it is our tag. */
function tagsIn(ifMatch = ''): string[] | 'any' {
  if (ifMatch.trim() === '*') return 'any';
  if (ifMatch.trim() !== '') return ifMatch.split(',').map((each) => each.trim().replace(/^W\/|"/g, ''));
  throw new Refusal(
    'PRECONDITION_REQUIRED',
    'A patch must say which dossier it is for, so that it overwrites nothing unseen.',
    'Send If-Match with the ETag from GET /v1/cases/:id/dossier, or with * to patch whatever is there.',
  );
}
