import { newId } from '../../store/ids.js';
import { latestRebuild, requestRebuild } from '../../store/lists/rebuilds.js';
import { RebuildView } from '../../store/shapes/lists.js';
import { deskHeaders } from '../desk.js';
import { Exactly } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import type { Routes } from '../route-parts.js';

const start = {
  operationId: 'rebuildLists',
  summary: 'Compare the lists with the cases and mend them, while both are in use',
  headers: deskHeaders.perform,
  body: Exactly({}),
  response: { 202: RebuildView, ...problems },
};

const read = {
  operationId: 'getListsRebuild',
  summary: 'Read how far the latest rebuild of the lists has come',
  response: { 200: RebuildView, ...problems },
};

export const listRebuildRoutes: Routes = async (app, { store: { lists }, desk }) => {
  app.post('/v1/lists/rebuild', { schema: start, config: needs('operate') }, async (request, reply) => {
    // The lists may be in another database than the idempotency key. So the key keeps the id, which is used once.
    const { id } = await desk.perform(request, { perform: () => ({ id: newId() }) });
    await requestRebuild(lists, id, request.caller.user);
    return reply.code(202).send(await latestRebuild(lists));
  });

  app.get('/v1/lists/rebuild', { schema: read, config: needs('monitor', 'nothing') }, () => latestRebuild(lists));
};
