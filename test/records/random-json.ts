import type { Dice } from '../engine/random/dice.js';

const keys = ['a', 'b', 'c', '', '0', 'x/y', '~', '~1', 'constructor', 'é'];

export function randomJson(dice: Dice, depth = 3) {
  const parts = () => Array.from({ length: dice.below(5) }, () => randomJson(dice, depth - 1));
  if (depth === 0 || dice.oneIn(4)) return dice.pick([null, true, 0, 1, 2, '', 'text']);
  return dice.oneIn(2) ? parts() : Object.fromEntries(parts().map((part) => [dice.pick(keys), part]));
}

/** Mostly a small change deep inside, which shares the rest as the engine does. */
export function varied(dice: Dice, value) {
  if (typeof value !== 'object' || value === null || dice.oneIn(8)) return randomJson(dice);
  if (Array.isArray(value)) {
    const index = dice.below(value.length + 1);
    const added = Array.from({ length: dice.below(3) }, () => varied(dice, value[index] ?? null));
    return value.toSpliced(index, dice.below(3), ...added);
  }
  const key = dice.pick(keys);
  const { [key]: _, ...rest } = value;
  return dice.oneIn(4) ? rest : { ...rest, [key]: varied(dice, Object.hasOwn(value, key) ? value[key] : null) };
}
