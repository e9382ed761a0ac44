import Type from 'typebox';
import { pausesInForce, pauseType, resumeType } from '../../store/lock/pauses.js';
import { PauseView } from '../../store/shapes/pauses.js';
import { deskHeaders } from '../desk.js';
import { Exactly, Name } from '../field-shapes.js';
import { type Need, needs } from '../needs.js';
import { problems } from '../problems.js';
import { PageOf, type Routes } from '../route-parts.js';

const State = Type.Object({
  scope: PauseView.properties.scope,
  name: Name,
  paused: Type.Boolean(),
  changed: Type.Boolean(),
});

const change = (operationId: string, summary: string, config: { need: Need }) => ({
  config,
  schema: {
    operationId,
    summary,
    headers: deskHeaders.perform,
    params: Type.Object({ name: Name }),
    body: Exactly({}),
    response: { 200: State, ...problems },
  },
});

const list = {
  operationId: 'listPauses',
  summary: 'List the case types and task types that are paused',
  response: { 200: PageOf(PauseView), ...problems },
};

const scopes = [
  { scope: 'case-type', noun: 'CaseType', held: 'every case of a type', config: needs('repair', 'case type') },
  { scope: 'task-type', noun: 'TaskType', held: 'every automatic task of a type', config: needs('operate') },
] as const;

export const pauseRoutes: Routes = async (app, { store: { db }, desk }) => {
  for (const { scope, noun, held, config } of scopes) {
    app.post(`/v1/${scope}s/:name/pause`, change(`pause${noun}`, `Hold up ${held}`, config), (request) =>
      desk.perform(request, pauseType(request.caller.user, { scope, name: request.params.name })),
    );
    app.post(`/v1/${scope}s/:name/resume`, change(`resume${noun}`, `Let ${held} go on`, config), (request) =>
      desk.perform(request, resumeType(request.caller.user, { scope, name: request.params.name })),
    );
  }

  app.get('/v1/pauses', { schema: list, config: needs('inspect', 'nothing') }, async ({ access }) => ({
    items: await pausesInForce(db, access.sight('inspect')),
    next: null,
  }));
};
