export type { Plan } from '../../engine/plan/plan.types.js';
export type { Coverage } from './coverage.js';
export type { DecisionResult } from './decide.js';
export type { Expectation } from './expectation.js';
export type { MigrationOptions, MoveOptions } from './running-case.js';
export type { OneOffOptions, TestCase, TestTask } from './test-case.js';
export { type StartOptions, type TestOptions, type TestProject, testProject } from './test-project.js';
export type { Incident } from './world.js';
