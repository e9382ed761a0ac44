import type { Json } from '../json.js';
import { checkValue } from '../run/limits.js';
import { checkParts } from './check-parts.js';
import { readParameters, setInputs } from './read-input-output.js';
import { type Job, readCall, type Work } from './read-work.js';
import type { Reading } from './reading.js';
import { childNamed, textOf } from './xml.js';

/** A connector has a scope of its own: its handler sees its inputs, and only its outputs get out. */
export function readConnector(job: Job, reading: Reading): Work | undefined {
  const { id, key } = job.node;
  const connector = childNamed(job.binding, 'camunda:connector');
  const taskType = connector && textOf(connector, 'camunda:connectorId');
  if (!connector || !taskType) return undefined;
  checkParts(id, connector, ['camunda:connectorId', 'camunda:inputOutput'], reading.findings);
  const { inputs, outputs } = readParameters(id, connector, reading);
  const call = readCall({ ...job, resultVariable: undefined }, { taskType }, reading);

  return ({ run, token }) => {
    const scope = run.tokens.create(key, token, { variables: {} });
    const environment = run.environmentOf(scope);
    setInputs(inputs, environment);
    run.data.assignLocal(scope.id, call(environment));
    const result = outputs.map(({ name, value }): [string, Json] => [name, value(environment)]);
    for (const [name, value] of result) checkValue(name, value, run.context.limits);
    run.tokens.remove(scope.id);
    return Object.fromEntries(result);
  };
}
