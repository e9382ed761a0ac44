import type { Methods } from '../java/call.js';
import { DATE_METHODS } from '../java/date-time.js';
import { LIST_METHODS } from '../java/list-methods.js';
import { MAP_METHODS } from '../java/map-methods.js';
import { BOOLEAN_METHODS, NUMBER_METHODS, OBJECT_METHODS } from '../java/scalar-methods.js';
import { SPIN_METHODS } from '../java/spin.js';
import { STRING_METHODS } from '../java/string-methods.js';

/** A script could as well be testing whether its data has such a field, and a method would make that true. */
const LIKE_FIELDS = /^(is[A-Z]\w*|size|values?|elements?|elementList|clear|\w+Value)$/;

const namesOf = (...tables: Methods<never>[]) => [OBJECT_METHODS, ...tables].flatMap((table) => [...table.keys()]);

/** The Java methods that a script's own values get, where JavaScript has none of that name. */
export const METHOD_NAMES = {
  string: namesOf(STRING_METHODS, DATE_METHODS),
  number: namesOf(NUMBER_METHODS),
  boolean: namesOf(BOOLEAN_METHODS),
  list: namesOf(LIST_METHODS, SPIN_METHODS),
  map: [...namesOf(MAP_METHODS, SPIN_METHODS).filter((name) => !LIKE_FIELDS.test(name)), 'containsValue'],
};
