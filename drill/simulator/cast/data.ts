import type { Variables } from '../../../engine/index.js';
import type { Dice } from '../../../test/engine/random/dice.js';
import { CODES } from '../../../test/engine/random/random-parts.js';
import type { World } from '../world.js';

/** Large enough for a process to keep it in memory between transactions. */
const ballast = 'x'.repeat(17_000);

export const newDossier = (dice: Dice): Variables => ({
  n: dice.below(5),
  m: 0,
  items: [1, 2],
  ...(dice.oneIn(10) && { ballast }),
});

/** The models' conditions read `n`, and fail on a word. */
export function variables({ dice, weather }: World): Variables {
  if (dice.oneIn(2)) return {};
  return { n: weather.isStormy && dice.oneIn(12) ? 'word' : dice.below(5) };
}

export const errorCode = (dice: Dice): string => dice.pick(CODES);

/** There are few, so that cases compete for messages. */
export const businessKey = (dice: Dice): string => dice.pick(['K1', 'K2', 'K3']);
