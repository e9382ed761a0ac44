import { UNAVAILABLE } from '../defaults.js';
import type { Thrown } from '../state.js';
import type { Catcher } from './model.js';

/** Caseline's own codes. A catch-all written for business errors must not swallow an outage or an expiry. */
const RESERVED_PREFIX = 'caseline:';
/** Camunda 7 catches a delegate's exception by the name of its class. */
const ANY_EXCEPTION = /^java\.lang\.(Throwable|Exception|RuntimeException)$/;

/** An event subprocess comes before a boundary event. Of each sort, one that names the code comes before a catch-all. */
export function catcherAmong(catchers: readonly Catcher[], { kind, code = '' }: Thrown): Catcher | undefined {
  const codeOf = ({ event }: Catcher) => {
    const written = 'code' in event ? event.code : undefined;
    return code === UNAVAILABLE && ANY_EXCEPTION.test(written ?? '') ? UNAVAILABLE : written;
  };
  const rank = (catcher: Catcher) => (catcher.type === 'startEvent' ? 0 : 2) + (codeOf(catcher) ? 0 : 1);
  return catchers
    .filter((catcher) => catcher.event.kind === kind)
    .filter((catcher) => (codeOf(catcher) ? codeOf(catcher) === code : !code.startsWith(RESERVED_PREFIX)))
    .sort((left, right) => rank(left) - rank(right))[0];
}
