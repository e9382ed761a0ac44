import { createHash } from 'node:crypto';
import type { EngineEvent, Model, StepContext } from '../../engine/index.js';
import type { Keyring, TaskEntry } from '../services/keyring.js';
import type { CoverageLog } from './coverage.js';

/** What one case runs in. */
export interface World {
  readonly model: Model;
  /** Every model of the project, by the id of its process. */
  readonly models: ReadonlyMap<string, Model>;
  readonly context: StepContext;
  readonly tasks: ReadonlyMap<string, TaskEntry>;
  readonly tenant: string;
  readonly keyring: Keyring;
  readonly coverage: CoverageLog;
  /** Is told of each step that the case takes. */
  readonly follow?: (model: Model, events: EngineEvent[]) => void;
}

/** What a project gives to a case that is migrated to it. */
export type Release = Pick<World, 'models' | 'tasks' | 'keyring' | 'coverage'> & {
  readonly context: Pick<StepContext, 'catalog' | 'functions'>;
};

/** By the project that tests hold, which shows none of it. */
export const releases = new WeakMap<object, () => Promise<Release>>();

/** Shaped like production's ids, but the same in every run of a test. */
export const idFrom = (...parts: (string | number)[]): string =>
  createHash('sha256')
    .update(parts.join('/'))
    .digest('hex')
    .replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
