import { expect } from 'vitest';
import { verify } from '../../store/verify/verify.js';
import { violationsIn } from '../verify/sites.js';
import { startEmbedded } from './embedded.js';

/** As `startEmbedded`, and in the end the checker must pass all that the tests have left behind. */
export async function startVerified(config = {}, env = {}) {
  const embedded = await startEmbedded(config, env);
  async function stop() {
    expect(violationsIn(await verify(embedded.store).finally(embedded.stop))).toEqual([]);
  }
  return { ...embedded, stop };
}
