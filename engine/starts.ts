import type { Named, StepContext } from './contract.js';
import { defaultStart } from './elements/process.js';
import type { Model } from './model/model.js';
import { environmentOver } from './run/at-start.js';
import type { Timer } from './time/schedule.js';

/** Whether a case can be started without a message or a signal. */
export const startsPlainly = ({ starts }: Model): boolean =>
  defaultStart(starts) !== undefined || starts.some(({ event }) => event.kind === 'conditional');

/** A start event that waits for a message or a signal. */
export interface NamedStart extends Omit<Named, 'key'> {
  startId: string;
}

/** Throws `StretchFailed` if a name is an expression that fails. */
export function namedStartsOf(model: Model, context: StepContext): NamedStart[] {
  const environment = environmentOver(model, {}, context);
  return model.starts.flatMap(({ id, event }) =>
    event.kind === 'message' || event.kind === 'signal'
      ? { startId: id, kind: event.kind, name: event.name(environment) }
      : [],
  );
}

/** Sets the timers of a model's start events. Throws `StretchFailed` if one has an expression that fails. */
export function startTimersOf(model: Model, context: StepContext): (Timer & { startId: string })[] {
  const environment = environmentOver(model, {}, context);
  return model.starts.flatMap(({ id, event }) =>
    event.kind === 'timer' ? { startId: id, ...event.timer(environment) } : [],
  );
}
