import { checkSize } from '../data.js';
import { feelFunction } from './feelin-functions.js';
import { fromZoned, zonedOf } from './values.js';

const feelinAdd = feelFunction('function(a, b) a + b');
const feelinSubtract = feelFunction('function(a, b) a - b');

/** feelin lets a string double until memory is full. */
function add(left: unknown, right: unknown): unknown {
  if (typeof left === 'number' && typeof right === 'number') return left + right;
  if (typeof left !== 'string' || typeof right !== 'string') return feelinAdd(left, right);
  checkSize(left.length + right.length);
  return left + right;
}

/** feelin subtracts the readings of two clocks, whatever their zones. */
function subtract(left: unknown, right: unknown): unknown {
  if (typeof left === 'number' && typeof right === 'number') return left - right;
  const [end, start] = [zonedOf(left), zonedOf(right)];
  if (!end || !start) return feelinSubtract(left, right);
  return feelinSubtract(fromZoned(end.withTimeZone('UTC')), fromZoned(start.withTimeZone('UTC')));
}

/** In place of feelin's own. */
export const OPERATORS = new Map([
  ['+', add],
  ['-', subtract],
]);
