export type { Plan } from '../../engine/plan/plan.types.js';
export type { TestCase } from './test-case.js';
export type {
  Expectation,
  Incident,
  MigrationOptions,
  MoveOptions,
  OneOffOptions,
  TestTask,
} from './test-case.types.js';
export { testProject } from './test-project.js';
export type { Coverage, DecisionResult, StartOptions, TestOptions, TestProject } from './test-project.types.js';
