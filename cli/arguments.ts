import { InvalidArgumentError } from 'commander';
import { idPattern } from '../store/ids.js';

export function count(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number above 0.');
}

/** Every flag that takes several names takes them between spaces or commas, and may be repeated. */
export function list(text: string, earlier: string[] = []): string[] {
  const names = text.split(',').flatMap((each) => each.trim() || []);
  // A shell variable that is not set would otherwise start a process that has no role, or a worker that has no pool.
  if (names.length === 0) throw new InvalidArgumentError('It names nothing. Give a name, or leave the flag out.');
  return [...earlier, ...names];
}

/** A date stands for its start in UTC. The API checks the rest. */
export const time = (text: string): string => (/^\d{4}-\d\d-\d\d$/.test(text) ? `${text}T00:00:00Z` : text);

export function caseId(text: string): string {
  if (idPattern.test(text.toLowerCase())) return text.toLowerCase();
  throw new InvalidArgumentError("A case's id is a UUID. GET /v1/cases?businessKey=… finds it.");
}

export function jsonArgument(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(`It is not JSON: ${(error as Error).message}. Put it in single quotes.`);
  }
}
