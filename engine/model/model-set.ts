import type { Decision } from '../decisions/decision.js';
import type { Model } from './model.js';

/** Processes and decisions that are tried together, with one version of each, by their ids. */
export interface ModelSet {
  readonly models: ReadonlyMap<string, Model>;
  readonly decisions: ReadonlyMap<string, Decision>;
}
