import Value from 'typebox/value';
import type { Workshop } from '../api/routes/modelling.js';
import { type EngineEvent, type Model, type ModelSet, Path, type Variables } from '../engine/index.js';
import { CoverageLog } from '../sdk/testing/coverage.js';
import { runSteps } from '../sdk/testing/scenario.js';
import { type Step, scenarioShape } from '../sdk/testing/scenario-shape.js';
import { projectOver } from '../sdk/testing/test-project.js';
import { explain } from '../store/explain.js';
import { Refusal } from '../store/refusal.js';
import type { SimulationView } from '../store/shapes/models.js';
import type { Limits } from '../store/store.js';
import { formViewOf } from '../store/views/forms.js';
import { walkViewsOf } from '../store/views/path.js';
import { missingCallees, missingFunctions, missingHandlers } from './check/unmet-needs.js';
import type { Project } from './project.js';

/** A simulation runs in the process that serves the API, and never waits, so nobody else is answered meanwhile. */
const longestSimulationMs = 1000;

export function workshopOf(project: Project, limits: Limits): Workshop {
  const { tasks, outbound, externalTasks, pools, functions } = project;
  return {
    project: {
      taskTypes: [...tasks.keys(), ...outbound.keys(), ...externalTasks.keys()].sort(),
      pools,
      functions: [...functions.keys()].sort(),
    },
    unmetNeeds: (caller, { models, decisions }) =>
      'needs' in caller
        ? [
            ...missingHandlers(caller, project),
            ...missingFunctions(caller, project),
            ...missingCallees(caller, 'processes', models),
            ...missingCallees(caller, 'decisions', decisions),
          ]
        : missingFunctions(caller, project).filter(({ elementId }) => elementId === caller.id),
    simulate: (set, steps) => simulate(project, limits, set, stepsIn(steps)),
  };
}

async function simulate(
  { config, timeZone }: Project,
  limits: Limits,
  set: ModelSet,
  steps: Step[],
): Promise<SimulationView> {
  const { models } = set;
  const path = new Path();
  const deadline = performance.now() + longestSimulationMs;
  let own = models.values().next().value as Model;
  function follow(model: Model, events: EngineEvent[]): void {
    if (performance.now() > deadline)
      throw new Error(`The case does not come to rest within ${longestSimulationMs} ms.`);
    own = model;
    for (const event of events) path.add(event);
  }

  const project = projectOver<Variables>(
    set,
    { functions: config.functions, timeZone, limits },
    new CoverageLog(),
    follow,
  );
  const subject = await runSteps(project, steps).catch((error: Error) => {
    // The rest says where the case stands, as the last answer did.
    throw new Refusal('STEP_REFUSED', error.message.split('\n\n')[0] as string, 'Change that step, or the model.');
  });

  const { now, status, dossier, subscriptions, log } = subject;
  const incidents = subject.incidents.map(({ elementId, code, message, fix }) => ({ elementId, code, message, fix }));
  const [{ elements, flows }] = walkViewsOf(path, (key) => models.get(key ?? own.id) as Model) as [
    SimulationView['walk'] & { modelKey: undefined },
  ];
  const tasks = [...new Set(subject.open)].map((elementId) => {
    const { name, taskType, dossier } = subject.task(elementId);
    const home = [own, ...models.values()].find((model) => model.elements.has(elementId));
    const form =
      taskType === null ? formViewOf(home === own ? own : undefined, home?.guidance.get(elementId), 'open') : null;
    return { elementId, name, taskType, dossier, form };
  });
  const walk = { type: own.id, version: 0, elements, flows, stuck: incidents.map(({ elementId }) => elementId) };
  return { now, status, dossier, tasks, subscriptions, incidents, log, walk };
}

function stepsIn(text: string): Step[] {
  const refusal = (cause: string) =>
    new Refusal(
      'REQUEST_INVALID',
      cause,
      'Send the steps of a scenario in the field "steps", such as [{"start": "claim"}].',
    );
  let steps: unknown;
  try {
    steps = JSON.parse(text);
  } catch (error) {
    throw refusal(`The steps are not JSON: ${(error as Error).message}.`);
  }
  const shape = scenarioShape.properties.steps;
  if (!Value.Check(shape, steps)) throw refusal(`${explain('steps', Value.Errors(shape, steps))}.`);
  return steps as Step[];
}
