// The tests' project, with a hook that the test's own process answers.
import { defineConfig } from 'caseline';
import project from '../project/caseline.config.js';

export default defineConfig({
  ...project,
  beforeArchive: (record, { signal }) => project.tasks.ask({ record, signal }),
});
