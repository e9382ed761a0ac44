import type { Stack } from '../../cli/stack/index.js';

/** What a system is given to start on. It begins with an empty store, and leaves nothing behind. */
export interface Ground {
  /** Those who need PostgreSQL share this one. */
  stack: Stack;
  /** An empty folder. */
  folder: string;
  signal: AbortSignal;
  /** Clean-ups run in reverse order. */
  defer(cleanUp: () => Promise<unknown>): void;
}

/** One kind of case, driven in the way that suits the system best. */
export interface Load {
  callers: number;
  /** All that the outside does for one case. */
  drive(): Promise<void>;
  /** For a `drive` that returns before its case has ended: the callers hold back while `most` are under way. */
  underWay?: { most: number; count(): Promise<number> };
}

export interface System {
  /** The processes that do its work, by name. Each stands for its children too. */
  processes: Record<string, number>;
  steps: Load;
  orders?: Load;
  /** Starts a three-step case, and returns when the caller learns that it has ended. */
  runSteps(): Promise<void>;
  /** The cases that its own store shows as completed. */
  finished(): Promise<number>;
}

export type StartSystem = (ground: Ground) => Promise<System>;
