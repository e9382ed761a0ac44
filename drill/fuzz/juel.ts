import { MAX_SIZE } from '../../engine/expressions/data.js';
import { ExpressionError } from '../../engine/expressions/expression.js';
import { parseBeanCall } from '../../engine/expressions/juel/bean-call.js';
import { compileJuel, parseParts, splitAtCommas } from '../../engine/expressions/juel/compile.js';
import type { Dice } from '../../test/engine/random/dice.js';
import { compilation, environmentOf, openTask } from '../../test/expressions/environment.js';
import { randomSyntax, secret, variables, write } from './juel-grammar.js';
import { mutateBytes, several, wordsOf } from './mutate.js';
import { demand, demandJson, demandSame } from './oracles.js';

const words = wordsOf(`\${ #{ } \\ ' " ( ) [ ] . , ? : - ! empty +1 .a .a() [0] 1?1: f( 1e 9 \u2028 \${1}`);

const damaged = (dice: Dice, source: string): string => mutateBytes(dice, Buffer.from(source), words).toString();

/** Gives the error, which may only be the one that models are told of. */
function attempt<Result>(source: string, work: () => Result): Result | ExpressionError {
  try {
    return work();
  } catch (error) {
    demand(error instanceof ExpressionError, `It threw ${error}`, source);
    return error;
  }
}

export function fuzzJuelSyntax(dice: Dice): string {
  const syntax = randomSyntax(dice, 1 + dice.below(7));
  const sound = `${dice.pick(['$', '#'])}{${write(dice, syntax)}}`;
  if (dice.oneIn(3)) {
    demandSame(parseParts(sound), [syntax], 'A tree that was written down is read as another.');
    demandSame(splitAtCommas(`${sound}, b`), [sound, 'b'], 'A list is split inside an expression.');
    return 'round trips';
  }
  const source = damaged(dice, sound);
  attempt(source, () => splitAtCommas(source));
  attempt(source, () => parseBeanCall(source, compilation()));
  return attempt(source, () => compileJuel(source, compilation())) instanceof Error ? 'refused' : 'read';
}

const pristine = structuredClone(variables);
const functions = { echo: (...parameters: unknown[]) => parameters, 'ns:echo': () => secret };

export function fuzzJuel(dice: Dice): string {
  const expression = () => `\${${write(dice, randomSyntax(dice, 1 + dice.below(4)))}}`;
  const sound = expression() + (dice.oneIn(5) ? several(dice, 2, expression).join(' and ') : '');
  const source = dice.oneIn(8) ? damaged(dice, sound) : sound;
  const [root, locals, task] = [{ ...variables }, {}, openTask()];
  const environment = environmentOf(root, { locals, task, functions, limitMs: 100, timeZone: 'Europe/Berlin' });

  const result = attempt(source, () => compileJuel(source, compilation())(environment));

  demandSame(variables, pristine, 'A value was changed in place.');
  const left = [...Object.values({ ...root, ...locals }), task];
  for (const value of result instanceof Error ? left : [...left, result]) demandJson(value, 2 * MAX_SIZE);
  const told = result instanceof Error ? result.message : JSON.stringify(result);
  demand(!/native code|\[object /i.test(told), 'Something of the host has come out.', source, told);
  if (!(result instanceof Error)) return 'evaluated';
  demand(!told.includes(secret), "The error holds a variable's value.", source, told);
  return 'refused';
}
