import type { Failure } from '../contract.js';
import type { Effect } from './model.js';

export interface Mappings {
  readonly inputs: Effect[];
  readonly outputs: Effect[];
}

export const noTarget = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `A mapping of "${id}" does not name the variable that it sets.`,
  fix: 'Give it a name or a target, or remove it.',
});
