// The parts of the engine's contract that the package's exported types use. Apart, so that those lead no further.

/** What went wrong, in an operator's words. It holds no dossier values. */
export interface Failure {
  code: string;
  message: string;
  fix: string;
}

export interface StepLimits {
  /** How many elements one step may enter before it counts as an endless loop. */
  readonly stepsPerTransaction: number;
  readonly loopItems: number;
  readonly callDepth: number;
  /** These two also bound each value that the model computes. */
  readonly dossierBytes: number;
  readonly dossierDepth: number;
}

/** A subscription as people and tests are shown it. */
export type Awaited = { elementId: string } & (
  | { kind: 'timer'; dueAt: Date }
  | { kind: 'message' | 'signal'; name: string; correlationKey: string | null }
);
