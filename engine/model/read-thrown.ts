import type { Thrown } from '../state.js';
import type { CodedEvent } from './model.js';
import { invalidEvent } from './read-event.js';
import type { Reading } from './reading.js';
import { readSetting, refusedSetting, type Setting } from './setting.js';
import { NAME, optional, TEXT } from './setting-types.js';

/** The error or escalation that an element throws. Its code and its message may be expressions. */
export function readThrown(id: string, event: CodedEvent, reading: Reading): Setting<Thrown> {
  const { kind } = event;
  if (event.code === undefined) {
    const fix = `Declare an <${kind}> with an ${kind}Code, and give its id as the ${kind}Ref.`;
    reading.findings.error(id, invalidEvent(`"${id}" throws an ${kind} that has no code.`, fix));
    return refusedSetting;
  }
  const code = readSetting({ id, setting: `${kind} code` }, event.code, NAME, reading);
  const message = readSetting({ id, setting: 'error message' }, event.message ?? '', optional(TEXT), reading);
  return (environment) => {
    const text = message(environment);
    return { kind, code: code(environment), ...(text !== null && { message: text }) };
  };
}
