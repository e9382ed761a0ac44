import type { Failure, ProcessRef } from '../contract.js';
import type { Decided } from '../decisions/decision.js';
import { ExpressionError } from '../expressions/expression.js';
import { collectEntries, singleEntry, singleResult } from '../expressions/java/decision-result.js';
import { StretchFailed } from '../failure.js';
import type { Json } from '../json.js';
import type { TokenEnvironment } from '../run/environment.js';
import { checkValue } from '../run/limits.js';
import { bindingParts, readReference } from './read-reference.js';
import type { Job, Work } from './read-work.js';
import type { Reading } from './reading.js';
import { guarded, invalidSetting, refusedSetting } from './setting.js';
import { attribute, childNamed } from './xml.js';

const PREFIX = 'camunda:decisionRef';

export const DECISION_PARTS = [
  `@${PREFIX}`,
  ...bindingParts(PREFIX),
  '@camunda:mapDecisionResult',
  'zeebe:calledDecision',
];

/** Camunda 7's ways to turn the rows of a result into a variable. */
const MAPPERS = new Map<string, (decided: Decided) => Json>([
  ['resultList', ({ rows }) => rows],
  ['singleResult', ({ rows }) => singleResult(rows)],
  ['singleEntry', ({ rows }) => singleEntry(singleResult(rows))],
  [
    'collectEntries',
    ({ rows }) => {
      const [name = '', ...others] = new Set(rows.flatMap(Object.keys));
      if (others.length > 0) throw new ExpressionError(`it gave ${others.length + 1} outputs, where one is expected`);
      return collectEntries(rows, name);
    },
  ],
]);

/** A business rule task's call of a decision, which is evaluated within the stretch. Undefined if it calls none. */
export function readDecisionCall({ node: { id }, xml, resultVariable }: Job, reading: Reading): Work | undefined {
  const camunda7 = attribute(xml, PREFIX);
  const zeebe = camunda7 ? undefined : childNamed(xml, 'zeebe:calledDecision');
  const source = camunda7 ?? attribute(zeebe, 'decisionId');
  if (!source) return undefined;
  const reference = readReference(id, { kind: 'decision', source, xml, prefix: PREFIX, zeebe }, reading);

  const place = { id, setting: 'mapDecisionResult' };
  const mapper = zeebe
    ? ({ value }: Decided) => value
    : MAPPERS.get(attribute(xml, 'camunda:mapDecisionResult') ?? 'resultList');
  if (!mapper) {
    reading.findings.error(id, invalidSetting(place, `it is none of ${[...MAPPERS.keys()].join(', ')}`));
    return refusedSetting;
  }
  if (zeebe && !resultVariable) reading.findings.warn(id, resultUnused(id));

  return guarded(place, (environment: TokenEnvironment) => {
    const { run, token } = environment;
    const wanted = reference(environment);
    const found = run.context.catalog.findDecision?.(wanted, run.modelOf(token));
    if (!found) throw new StretchFailed(notDeployed(id, wanted));
    const decided = found.decision.evaluate(environment);
    for (const match of decided.matches) {
      const decisionVersion = found.versionOf(match.decisionId);
      run.emit({ type: 'DecisionEvaluated', ...run.placeOf(token), visit: token.id, ...match, decisionVersion });
    }
    // For the task's output mappings and end listeners. It ends with the task.
    if (!zeebe && run.elementOf(token).onComplete.length > 0)
      run.data.assignLocal(token.id, { decisionResult: decided.rows });
    if (!resultVariable) return {};
    const value = mapper(decided);
    checkValue(resultVariable, value, run.context.limits);
    return { [resultVariable]: value };
  });
}

const notDeployed = (id: string, decision: ProcessRef): Failure => ({
  code: 'DECISION_NOT_FOUND',
  message: `"${id}" calls the decision "${decision.id}", ${decision.version === 'latest' ? 'which' : 'and the version that it asks for'} is not deployed.`,
  fix:
    decision.version === 'deployment'
      ? 'Deploy its .dmn file together with the process, migrate the case to that version, then retry.'
      : 'Deploy its .dmn file, then retry.',
});

const resultUnused = (id: string): Failure => ({
  code: 'SETTING_IGNORED',
  message: `"${id}" calls a decision, but has no resultVariable to keep what it gives.`,
  fix: 'Name a result variable.',
});
