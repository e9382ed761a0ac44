import type { Variables } from '../../json.js';
import { ownValue } from '../../json-values.js';
import { ExpressionError } from '../expression.js';
import type { Call } from './call.js';
import { DATE_METHODS, DateTime } from './date-time.js';
import { RESULT_METHODS, ROW_METHODS } from './decision-result.js';
import { LIST_METHODS } from './list-methods.js';
import { MAP_METHODS } from './map-methods.js';
import { BOOLEAN_METHODS, NUMBER_METHODS, OBJECT_METHODS } from './scalar-methods.js';
import { SPIN_METHODS, SpinNode } from './spin.js';
import { STRING_METHODS } from './string-methods.js';
import { describe, JavaObject, plain, type Value, WholeDouble } from './values.js';

const VALUE_METHODS = [
  ...[OBJECT_METHODS, STRING_METHODS, NUMBER_METHODS, BOOLEAN_METHODS],
  ...[LIST_METHODS, MAP_METHODS, DATE_METHODS, SPIN_METHODS, RESULT_METHODS, ROW_METHODS],
];

/** Whether a variable's value can have a method of this name. */
export const isValueMethod = (name: string): boolean => VALUE_METHODS.some((methods) => methods.has(name));

export function invoke(receiver: Value, call: Call): Value {
  const result = tryInvoke(receiver, call);
  if (result === undefined) throw new ExpressionError(`${describe(receiver)} has no method "${call.name}"`);
  return result;
}

/** Undefined if the receiver has no such method. */
export function tryInvoke(receiver: Value, call: Call): Value | undefined {
  if (receiver === null) return undefined;
  const result = invokeByType(receiver, call);
  if (result !== undefined) return result;
  // A Spin node that was stored is plain JSON.
  const wasStoredNode = SPIN_METHODS.has(call.name) && !(receiver instanceof JavaObject);
  return wasStoredNode ? new SpinNode(plain(receiver), call.save).invoke(call) : call.on(receiver, OBJECT_METHODS);
}

function invokeByType(receiver: NonNullable<Value>, call: Call): Value | undefined {
  if (typeof receiver === 'string') return invokeOnString(receiver, call);
  if (typeof receiver === 'number') return call.on(receiver, NUMBER_METHODS);
  if (typeof receiver === 'boolean') return call.on(receiver, BOOLEAN_METHODS);
  if (receiver instanceof WholeDouble) return call.on(receiver.value, NUMBER_METHODS);
  if (receiver instanceof JavaObject) return receiver.invoke(call);
  if (!Array.isArray(receiver)) return invokeOnObject(receiver, call);
  return call.on(receiver, RESULT_METHODS.has(call.name) ? RESULT_METHODS : LIST_METHODS);
}

/** What was a Java object in Camunda is JSON here, so its getters read its fields. */
function invokeOnObject(object: Variables, call: Call): Value | undefined {
  const [, initial, rest] = /^(?:get|is)(\p{Lu})(.*)$/u.exec(call.name) ?? [];
  const field = initial && !call.has(0) ? ownValue(object, initial.toLowerCase() + rest) : undefined;
  if (MAP_METHODS.has(call.name)) return call.on(object, MAP_METHODS);
  return field === undefined ? call.on(object, ROW_METHODS) : field;
}

/** A date that was stored is a string. It is a date again in a call that makes no sense for a string. */
function invokeOnString(text: string, call: Call): Value | undefined {
  const suitsString =
    call.name === 'toString' ? !call.has(0) : STRING_METHODS.has(call.name) && !(call.values[0] instanceof DateTime);
  const date = !suitsString && DATE_METHODS.has(call.name) && DateTime.parse(text, call.environment.timeZone);
  return date ? date.invoke(call) : call.on(text, STRING_METHODS);
}
