import type { Target } from './fuzz.js';

/** Each has a line in docs/simulator.md. */
export const targets: Record<string, () => Promise<Target>> = {
  'juel-syntax': async () => (await import('./juel.js')).fuzzJuelSyntax,
  juel: async () => (await import('./juel.js')).fuzzJuel,
  compression: async () => (await import('./compression.js')).fuzzCompression,
  batches: async () => (await import('./batches.js')).fuzzBatches,
  avro: async () => (await import('./avro.js')).fuzzAvro,
  json: async () => (await import('./json.js')).fuzzJson,
  records: async () => (await import('./records.js')).fuzzRecords,
};
