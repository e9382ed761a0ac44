import type { FastifyRequest } from 'fastify';
import Type from 'typebox';
import { addComment, commentNotFound, listComments, removeComment } from '../../store/records/comments.js';
import { markPattern, readHead } from '../../store/records/history-walk.js';
import { readerOf } from '../../store/records/reader.js';
import { readTimeline } from '../../store/records/timeline.js';
import { readTrace } from '../../store/records/trace.js';
import { caseNotFound } from '../../store/refusal.js';
import { PathView } from '../../store/shapes/models.js';
import { CommentView, TimelineView, TraceView, Visibility } from '../../store/shapes/records.js';
import { readPath } from '../../store/views/path.js';
import { Exactly, Prose, paging } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import { changeSchema, IdInPath, idOf, PageOf, type Routes } from '../route-parts.js';

const pages = paging(Type.String({ pattern: markPattern }));

const timeline = {
  operationId: 'getTimeline',
  summary: 'Read in words who did what in a case, oldest first',
  params: IdInPath,
  querystring: Exactly(pages),
  response: { 200: PageOf(TimelineView), ...problems },
};

const Pointer = Type.Refine(
  Type.String({ description: 'Only the changes to this field, to what is inside it, and to what it is inside.' }),
  (path) => /^(\/|$)/.test(path) && !/~(?![01])/.test(path),
  () => 'must be a JSON Pointer such as /address/street',
);

const trace = {
  operationId: 'getTrace',
  summary: "Read the changes to a case's dossier, field by field, oldest first",
  params: IdInPath,
  querystring: Exactly({ path: Type.Optional(Pointer), ...pages }),
  response: { 200: PageOf(TraceView), ...problems },
};

const path = {
  operationId: 'getPath',
  summary: 'Read which elements and flows a case has passed, where it is, and where it is stuck',
  params: IdInPath,
  response: { 200: PathView, ...problems },
};

const list = {
  operationId: 'listComments',
  summary: 'List the comments on a case, oldest first',
  params: IdInPath,
  querystring: Exactly(pages),
  response: { 200: PageOf(CommentView), ...problems },
};

const add = changeSchema(
  'addComment',
  'Comment on a case. It is internal, unless it says otherwise',
  { text: Prose(10_000), visibility: Type.Optional(Visibility) },
  { 201: CommentView },
);

const Removed = Type.Object({ caseId: CommentView.properties.caseId, id: CommentView.properties.id });
const remove = {
  ...changeSchema('removeComment', 'Remove a comment, as its author or an admin', {}, { 200: Removed }),
  params: Type.Object({ ...IdInPath.properties, commentId: Type.String() }),
};

/** The timeline, the trace, the path and the comments of one case. */
export const recordRoutes: Routes = async (app, { store, desk }) => {
  async function open({ params, access }: FastifyRequest<{ Params: { id: string } }>) {
    const head = await readHead(store.db, idOf(params, caseNotFound));
    return { head, reader: readerOf(access, head) };
  }

  app.get('/v1/cases/:id/timeline', { schema: timeline, config: needs('read', 'case') }, async (request) => {
    const { head, reader } = await open(request);
    return readTimeline(store, head, reader, request.query);
  });

  app.get('/v1/cases/:id/trace', { schema: trace, config: needs('inspect', 'case') }, ({ params, query }) =>
    readTrace(store, idOf(params, caseNotFound), query),
  );

  app.get('/v1/cases/:id/path', { schema: path, config: needs('inspect', 'case') }, ({ params }) =>
    readPath(store, idOf(params, caseNotFound)),
  );

  app.get('/v1/cases/:id/comments', { schema: list, config: needs('read', 'case') }, async (request) => {
    const { head, reader } = await open(request);
    return listComments(store.db, head.id, reader, request.query);
  });

  const config = needs('comment', 'case');

  app.post('/v1/cases/:id/comments', { schema: add, config }, async (request, reply) => {
    const { caller, params, body } = request;
    const added = await desk.perform(request, addComment(caller.user, idOf(params, caseNotFound), body));
    return reply.code(201).send({ ...added, text: body.text });
  });

  app.post('/v1/cases/:id/comments/:commentId/remove', { schema: remove, config }, (request) => {
    const { caller, params } = request;
    const commentId = idOf({ id: params.commentId }, commentNotFound);
    return desk.perform(request, removeComment(caller, idOf(params, caseNotFound), commentId));
  });
};
