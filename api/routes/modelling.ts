import type { FastifyPluginAsyncTypebox } from '@fastify/type-provider-typebox';
import Type from 'typebox';
import type { Decision, Finding, Model, ModelSet } from '../../engine/index.js';
import { examine, refuseErrors } from '../../store/deployments/examine.js';
import { textsOf } from '../../store/deployments/uploads.js';
import { withCalled } from '../../store/deployments/with-called.js';
import { CheckView, ProjectView, SimulationView } from '../../store/shapes/models.js';
import type { Store } from '../../store/store.js';
import { Exactly, Name } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import { takeUploads, uploadsOf } from '../uploads.js';

/** What takes the project or the test kit, which the API does not know. */
export interface Workshop {
  project: ProjectView;
  unmetNeeds(caller: Model | Decision, known: ModelSet): Finding[];
  /** `steps` is JSON as it was sent. */
  simulate(set: ModelSet, steps: string): Promise<SimulationView>;
}

const project = {
  operationId: 'getProject',
  summary: "List the task types, pools and functions that this process's project has",
  response: { 200: ProjectView, ...problems },
};

const check = {
  operationId: 'checkModels',
  summary: 'Check files as a deployment would, and against the project. Nothing is stored',
  querystring: Exactly({
    name: Type.Optional(Name),
    withText: Type.Optional(Type.Boolean({ description: 'Also returns the files, decoded.' })),
  }),
  response: { 200: CheckView, ...problems },
};

const simulate = {
  operationId: 'simulate',
  summary:
    "Run a scenario's steps, given as JSON in the form field `steps`, on files. Nothing is stored, and no handler runs",
  response: { 200: SimulationView, ...problems },
};

export const modellingRoutes: FastifyPluginAsyncTypebox<{ store: Store; workshop: Workshop }> = async (
  app,
  { store, workshop },
) => {
  const withFiles = takeUploads(app, store);

  app.get('/v1/project', { schema: project, config: needs('deploy') }, async () => workshop.project);

  app.post('/v1/checks', { schema: check, ...withFiles }, async (request) => {
    const { uploads } = await uploadsOf(request, request.query.name);
    const examined = await examine(store, uploads);
    const { errors, warnings } = examined;
    const known = await withCalled(store, examined);
    const unmet = [...examined.candidates, ...examined.decisions].flatMap((each) =>
      workshop
        .unmetNeeds('model' in each ? each.model : each.decision, known)
        .map((finding) => ({ file: each.file, ...finding })),
    );
    return { errors, warnings: [...warnings, ...unmet], ...(request.query.withText && { files: textsOf(uploads) }) };
  });

  app.post('/v1/simulations', { schema: simulate, ...withFiles }, async (request) => {
    const { uploads, form } = await uploadsOf(request);
    const examined = await examine(store, uploads);
    refuseErrors(examined.errors);
    return workshop.simulate(await withCalled(store, examined), `${form?.get('steps') ?? ''}`);
  });
};
