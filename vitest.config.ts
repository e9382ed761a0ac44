import { defineConfig } from 'vitest/config';

/** Only these may kill a server of the shared stack. */
const faults = 'test/stack/faults*.test.ts';
const all = '**/*.test.ts';

/** The projects run one after another, in this order. Each runs this many files at a time. */
const projects = [
  { name: 'quick', include: [`test/${all}`], exclude: ['test/stack/**', 'test/launcher/**'], maxWorkers: 2 },
  { name: 'launcher', include: [`test/launcher/${all}`], maxWorkers: 1 },
  // Before the others, whose many topics a crashed Kafka would have to recover.
  { name: 'faults', include: [faults], maxWorkers: 1 },
  { name: 'stack', include: [`test/stack/${all}`], exclude: [faults], maxWorkers: 2 },
];

export default defineConfig({
  test: {
    globalSetup: 'test/support/shared-stack.ts',
    projects: projects.map((project, index) => ({
      test: {
        ...project,
        sequence: { groupOrder: index + 1 },
        // Most files take less time to run than their imports take to load.
        isolate: false,
        // Optimising the embedded database's WebAssembly takes seconds, which few files run long enough to win back.
        execArgv: ['--liftoff-only'],
        testTimeout: 180_000,
        hookTimeout: 180_000,
      },
    })),
  },
});
