import type { Json } from '../../json.js';
import { isSameJson } from '../../json-values.js';
import { type Call, methods } from './call.js';

const sameAs = (wanted: Json) => (item: Json) => isSameJson(item, wanted);

/** Those of `items` that are among `others`, or that are not. It takes quadratic time, hence the budget. */
const filterAmong = (items: Json[], others: Json[], isAmong: boolean, { environment }: Call): Json[] =>
  environment.budget.spend(() => items.filter((item) => others.some(sameAs(item)) === isAmong));

const changeTo = (changed: Json[], list: Json[], call: Call) => call.change(changed, changed.length !== list.length);

function itemAt(list: Json[], index: number, call: Call): Json {
  if (list.length === 0) throw call.fault('was called on an empty list');
  return list.at(index) ?? null;
}

export const LIST_METHODS = methods<Json[]>({
  size: (list) => list.length,
  isEmpty: (list) => list.length === 0,
  get: (list, call) => list[call.position(0, list.length - 1)] ?? null,
  getFirst: (list, call) => itemAt(list, 0, call),
  getLast: (list, call) => itemAt(list, -1, call),
  contains: (list, call) => list.some(sameAs(call.json(0))),
  containsAll: (list, call) => filterAmong(call.list(0), list, false, call).length === 0,
  indexOf: (list, call) => list.findIndex(sameAs(call.json(0))),
  lastIndexOf: (list, call) => list.findLastIndex(sameAs(call.json(0))),
  toArray: (list) => list,
  subList(list, call) {
    const end = call.position(1, list.length);
    return list.slice(call.position(0, end), end);
  },

  add: (list, call) =>
    call.has(1)
      ? call.change(list.toSpliced(call.position(0, list.length), 0, call.json(1)))
      : call.change([...list, call.json(0)], true),
  addAll: (list, call) => changeTo([...list, ...call.list(0)], list, call),
  set(list, call) {
    const index = call.position(0, list.length - 1);
    return call.change(list.with(index, call.json(1)), list[index]);
  },
  remove(list, call) {
    const isPosition = typeof call.value(0) === 'number';
    const index = isPosition ? call.position(0, list.length - 1) : list.findIndex(sameAs(call.json(0)));
    return index >= 0 && call.change(list.toSpliced(index, 1), isPosition ? list[index] : true);
  },
  removeAll: (list, call) => changeTo(filterAmong(list, call.list(0), false, call), list, call),
  retainAll: (list, call) => changeTo(filterAmong(list, call.list(0), true, call), list, call),
  clear: (_, call) => call.change([]),
});
