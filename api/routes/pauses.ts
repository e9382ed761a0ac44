import Type from 'typebox';
import { pausesInForce, pauseType, resumeType } from '../../store/lock/pauses.js';
import { PauseView } from '../../store/shapes/pauses.js';
import { Name } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import { changeSchema, onlyPage, PageOf, type Routes } from '../route-parts.js';

const State = Type.Object({
  scope: PauseView.properties.scope,
  name: Name,
  paused: Type.Boolean(),
  changed: Type.Boolean(),
});

const list = {
  operationId: 'listPauses',
  summary: 'List the case types and task types that are paused',
  response: { 200: PageOf(PauseView), ...problems },
};

const scopes = [
  {
    scope: 'case-type',
    param: 'type',
    noun: 'CaseType',
    held: 'every case of a type',
    config: needs('repair', 'case type'),
  },
  {
    scope: 'task-type',
    param: 'taskType',
    noun: 'TaskType',
    held: 'every automatic task of a type',
    config: needs('operate'),
  },
] as const;

export const pauseRoutes: Routes = async (app, { store: { db }, desk }) => {
  for (const { scope, param, noun, held, config } of scopes) {
    const verbs = [
      { verb: 'pause', act: pauseType, summary: `Hold up ${held}` },
      { verb: 'resume', act: resumeType, summary: `Let ${held} go on` },
    ];
    for (const { verb, act, summary } of verbs) {
      const params = Type.Object({ [param]: Name });
      const schema = { ...changeSchema(`${verb}${noun}`, summary, {}, { 200: State }), params };
      app.post(`/v1/${scope}s/:${param}/${verb}`, { schema, config }, (request) =>
        desk.perform(request, act(request.caller.user, { scope, name: request.params[param] as string })),
      );
    }
  }

  app.get('/v1/pauses', { schema: list, config: needs('inspect', 'nothing') }, async ({ access }) =>
    onlyPage(await pausesInForce(db, access.sight('inspect'))),
  );
};
