import { BpmnError } from '../../handler-errors.js';
import { ExpressionError, UnknownVariable } from '../expression.js';

/** The guest's description of what a script threw. */
export interface Thrown {
  /** A position in the host's failures. */
  readonly failure?: number;
  readonly code?: string;
  readonly name?: string;
  readonly message?: string;
  readonly stack?: string;
}

export const SCRIPT_FILE = 'script';

const STANDARD_NAME = /^(Type|Range|Reference|Syntax|URI|Eval|Internal|Aggregate)?Error$/;
/** Messages of QuickJS and of the guest code that hold no value, other than a name in quotes. */
const HARMLESS_MESSAGE =
  /^(cannot (read|set) property '.*' of (null|undefined)|('.*' is )?not a (function|constructor)|circular reference|a promise is not data|a number is not finite|a position is out of range|a Java class is not available)$/;

export const outOfMemory = () => new ExpressionError('it ran out of memory');
export const outOfStack = () => new ExpressionError('it recursed too deeply');

export const lineOf = (stack: unknown): string | undefined =>
  new RegExp(`\\b${SCRIPT_FILE}:(\\d+)`).exec(String(stack))?.[1];

/** A message may be built from variables, so only words that the script's own text holds are passed on. */
export function errorFor(thrown: Thrown, source: string, failures: readonly unknown[]): unknown {
  const { failure, code, name, stack } = thrown;
  const message = String(thrown.message ?? '');
  if (failure !== undefined) return failures[failure];
  if (code !== undefined) return new BpmnError(String(code), message || undefined);
  if (message === 'out of memory' || message === 'string too long') return outOfMemory();
  if (message === 'stack overflow') return outOfStack();

  const quoted = /'(.*)'/s.exec(message)?.[1];
  const quotesSource = quoted === undefined || source.includes(quoted);
  if (name === 'ReferenceError' && quoted && quotesSource && message.endsWith('is not defined')) {
    return new UnknownVariable(quoted);
  }
  const kind = STANDARD_NAME.test(String(name)) ? name : 'an error';
  const line = lineOf(stack);
  const isHarmless = message !== '' && (source.includes(message) || (HARMLESS_MESSAGE.test(message) && quotesSource));
  return new ExpressionError(`it threw ${kind}${line ? ` on line ${line}` : ''}${isHarmless ? `: ${message}` : ''}`);
}
