import type { StepContext } from './contract.js';
import { defaultStart } from './elements/process.js';
import type { Model, NamedEvent } from './model/model.js';
import { Run } from './run/run.js';
import { newProcess, ROOT_ID, type Token } from './state.js';
import type { Timer } from './time/schedule.js';

/** Whether a case can be started without a message or a signal. */
export const startsPlainly = ({ starts }: Model): boolean =>
  defaultStart(starts) !== undefined || starts.some(({ event }) => event.kind === 'conditional');

/** The id of the start event that waits for this message or signal. */
export function startOn(
  model: Model,
  kind: NamedEvent['kind'],
  name: string,
  context: StepContext,
): string | undefined {
  const environment = beforeAnyCase(model, context);
  return model.starts.find(({ event }) => event.kind === kind && event.name(environment) === name)?.id;
}

/** Sets the timers of a model's start events. Throws `StretchFailed` if one has an expression that fails. */
export function startTimersOf(model: Model, context: StepContext): (Timer & { startId: string })[] {
  const environment = beforeAnyCase(model, context);
  return model.starts.flatMap(({ id, event }) =>
    event.kind === 'timer' ? { startId: id, ...event.timer(environment) } : [],
  );
}

function beforeAnyCase(model: Model, context: StepContext) {
  const root: Token = { id: ROOT_ID, elementKey: model.id, phase: 'entering' };
  const process = newProcess(root);
  return new Run(model, { status: 'active', dossier: {}, process }, context).environmentOf(root);
}
