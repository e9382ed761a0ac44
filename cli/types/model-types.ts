import { addUnder } from '../../engine/groups.js';
import { namedEventsIn } from '../../engine/heard.js';
import type { Element, Model } from '../../engine/index.js';
import type { FlowNode } from '../../engine/model/model.js';
import { isExpression } from '../../engine/model/setting.js';
import { codesCaughtAt, codesCaughtIn, typeOfCodes } from './error-codes.js';
import { Scopes } from './scopes.js';
import {
  block,
  type Contribution,
  type Identifiers,
  intersection,
  literal,
  member,
  table,
  union,
  unionOfNames,
} from './syntax.js';

/** An element, with the process that it is in. */
interface Use {
  model: Model;
  node: FlowNode;
  resultVariable?: string;
}

export function modelTypes(models: Model[], identifiers: Identifiers): Contribution {
  const scopes = new Map(models.map((model) => [model, new Scopes(model, identifiers)]));
  const scopesOf = (model: Model) => scopes.get(model) as Scopes;

  function outputOf({ model, node, resultVariable }: Use): string {
    return resultVariable ? scopesOf(model).variableAt(node, resultVariable) : scopesOf(model).outputAt(node);
  }

  const endingOf = (uses: Use[]): string[] => [
    member('output', union(uses.map(outputOf))),
    member('errors', typeOfCodes(uses.flatMap(({ model, node }) => codesCaughtAt(node, model, models)))),
  ];

  const taskOf = (uses: Use[]): string =>
    block([member('input', union(uses.map(({ model, node }) => scopesOf(model).inputAt(node)))), ...endingOf(uses)]);

  function caseTypeOf(model: Model): string {
    const tasks = nodesWithTasks(model).map((node) => [node.id, { model, node }] as const);
    return block([
      member('dossier', scopesOf(model).dossier),
      member('calls', unionOfNames(calledBy(model, models).map(({ id }) => id))),
      member('elements', unionOfNames([...model.elements.values()].map(({ id }) => id))),
      member('tasks', table(describeEach(tasks, (uses) => block(endingOf(uses))))),
    ]);
  }

  function eventsOf(kind: 'message' | 'signal'): string {
    const events = models.flatMap((model) =>
      namedEventsIn(model).flatMap(({ node, event }) =>
        event.kind === kind ? [[event.source.trim(), { model, node }] as const] : [],
      ),
    );
    const payloadOf = (uses: Use[]) => union(uses.map(outputOf));
    const computed = events.filter(([name]) => isExpression(name)).map(([name]) => patternOf(name));
    const fixed = table(
      describeEach(
        events.filter(([name]) => !isExpression(name)),
        payloadOf,
      ),
    );
    return intersection([fixed, ...(computed.length > 0 ? [`Record<${union(computed)}, object>`] : [])]);
  }

  const handlers = models.flatMap((model) =>
    model.wiring.handlers.map(({ taskType, ...use }) => [taskType, { model, ...use }] as const),
  );
  const members = [
    member('caseTypes', table(models.map((model) => [model.id, caseTypeOf(model)]))),
    member(
      'tasks',
      table(
        describeEach(
          handlers.filter(([type]) => !isExpression(type)),
          taskOf,
        ),
      ),
    ),
    member('computedTasks', union(handlers.flatMap(([type]) => (isExpression(type) ? patternOf(type) : [])))),
    member('messages', eventsOf('message')),
    member('signals', eventsOf('signal')),
    member('errors', typeOfCodes(models.flatMap(codesCaughtIn))),
  ];
  return { declarations: [...scopes.values()].flatMap((each) => each.declarations), members };
}

function describeEach(uses: (readonly [string, Use])[], describe: (uses: Use[]) => string): [string, string][] {
  const byName = new Map<string, Use[]>();
  for (const [name, use] of uses) addUnder(byName, name, use);
  return [...byName].map(([name, all]) => [name, describe(all)]);
}

/** The names that an expression can give: `notify-${channel}` gives those that begin with `notify-`. */
function patternOf(source: string): string {
  const start = source.startsWith('=') ? '' : source.split(/[$#]\{/)[0];
  return start ? `\`\${${literal(start)}}\${string}\`` : 'string';
}

function calledBy(model: Model, models: Model[]): Model[] {
  const all = new Set([model]);
  for (const { needs } of all) {
    for (const { id } of needs.processes) for (const each of models) if ((id ?? each.id) === each.id) all.add(each);
  }
  return [...all].slice(1);
}

const isForPeople = ({ type }: Element): boolean => type === 'userTask' || type === 'oneOffTask';

const nodesWithTasks = ({ elements, wiring }: Model): FlowNode[] => [
  ...[...elements.values()].filter(isForPeople),
  ...wiring.handlers.map(({ node }) => node),
];
