import type { Json, Variables } from '../../json.js';
import { isObject, isSameJson, kindOf, ownValue } from '../../json-values.js';
import { boundedText, copyJson, parseJson } from '../data.js';
import { ExpressionError } from '../expression.js';
import { type Call, type Method, methods, type Save } from './call.js';
import { sortedKeys } from './coercion.js';
import { LIST_METHODS } from './list-methods.js';
import { without } from './map-methods.js';
import { JavaObject, toJson, type Value } from './values.js';

/** A node of Spin's JSON tree. A change is passed up to the node or variable that it came from. */
export class SpinNode extends JavaObject {
  readonly kind = 'a JSON node';

  constructor(
    public json: Json,
    readonly save?: Save,
  ) {
    super();
  }

  invoke(call: Call): Value | undefined {
    return call.on(this, SPIN_METHODS);
  }

  toJson(): Json {
    return this.json;
  }

  override toString(): string {
    return boundedText(super.toString());
  }

  become(json: Json): this {
    this.json = copyJson(json);
    this.save?.(this.json);
    return this;
  }

  get object(): Variables {
    if (!isObject(this.json)) throw this.mismatch('an object');
    return this.json;
  }

  get list(): Json[] {
    if (!Array.isArray(this.json)) throw this.mismatch('a list');
    return this.json;
  }

  property(name: string): SpinNode {
    const json = ownValue(this.object, name);
    if (json === undefined) throw new ExpressionError('it asked a JSON node for a property that the node lacks');
    return new SpinNode(json, (changed) => this.become({ ...this.object, [name]: changed }));
  }

  element(index: number): SpinNode {
    const json = this.list[index];
    if (json === undefined) throw new ExpressionError('it asked a JSON node for an element that the node lacks');
    return new SpinNode(json, (changed) => this.become(this.list.toSpliced(index, 1, changed)));
  }

  mismatch(wanted: string): ExpressionError {
    return new ExpressionError(`it met a JSON node that holds ${kindOf(this.json)}, not ${wanted}`);
  }
}

/** What `elements()` gives: a list whose items are nodes. */
export class SpinList extends JavaObject {
  readonly kind = 'a list';

  constructor(readonly node: SpinNode) {
    super();
  }

  invoke(call: Call): Value | undefined {
    const result = call.on(this.node.list, LIST_METHODS);
    return call.name === 'get' ? this.node.element(call.integer(0)) : result;
  }

  toJson(): Json {
    return this.node.list;
  }
}

/** `S(…)` and `JSON(…)`: a string is parsed, and anything else is taken as it is. */
export function spin(value: Value): SpinNode {
  if (value instanceof SpinNode) return value;
  const json = typeof value === 'string' ? parseJson(value) : toJson(value);
  if (json === undefined || value === null) throw new ExpressionError('it gave Spin something that is not JSON');
  return new SpinNode(json);
}

const PATH_STEP = /\.([^.[\]*()]+)|\['([^']*)'\]|\[(-?\d+)\]|(.)/gs;

/** JSONPath's names and positions. Its wildcards and filters are what FEEL is for. */
function follow(root: SpinNode, path: string): SpinNode {
  let node = root;
  const steps = path.startsWith('$') ? path.slice(1) : `.${path}`;
  for (const [, name, quotedName, position, other] of steps.matchAll(PATH_STEP)) {
    if (other) throw new ExpressionError('its JSON path has more than names and positions');
    const index = Number(position);
    node = position
      ? node.element(index < 0 ? node.list.length + index : index)
      : node.property(name ?? quotedName ?? '');
  }
  return node;
}

const valueOfType =
  (type: 'string' | 'number' | 'boolean'): Method<SpinNode> =>
  (node) => {
    if (typeof node.json !== type) throw node.mismatch(`a ${type}`);
    return node.json;
  };

function positionOf(node: SpinNode, call: Call, find: 'findIndex' | 'findLastIndex' = 'findIndex'): number {
  const wanted = call.json(0);
  const index = node.list[find]((item) => isSameJson(item, wanted));
  if (index < 0) throw call.fault('was given an element that the JSON node lacks');
  return index;
}

/** Spin counts a negative position from the end. */
function givenPosition({ list }: SpinNode, call: Call, last: number): number {
  const given = call.integer(0);
  return given < 0 && given >= -list.length ? list.length + given : call.position(0, last);
}

const elements: Method<SpinNode> = (node) => {
  if (!Array.isArray(node.json)) throw node.mismatch('a list');
  return new SpinList(node);
};

export const SPIN_METHODS = methods<SpinNode>({
  prop: (node, call) =>
    call.has(1) ? node.become({ ...node.object, [call.text(0)]: call.json(1) }) : node.property(call.text(0)),
  hasProp: (node, call) => Object.hasOwn(isObject(node.json) ? node.json : {}, call.text(0)),
  deleteProp: (node, call) => node.become(without(node.object, [call.json(0)].flat())),
  fieldNames: (node) => sortedKeys(node.object),
  jsonPath: (node, call) => follow(node, call.text(0)),
  element: (node) => node,
  elements,
  elementList: elements,

  isObject: ({ json }) => isObject(json),
  isArray: ({ json }) => Array.isArray(json),
  isValue: ({ json }) => json === null || typeof json !== 'object',
  isString: ({ json }) => typeof json === 'string',
  isNumber: ({ json }) => typeof json === 'number',
  isBoolean: ({ json }) => typeof json === 'boolean',
  isNull: ({ json }) => json === null,
  stringValue: valueOfType('string'),
  numberValue: valueOfType('number'),
  boolValue: valueOfType('boolean'),
  value: ({ json }) => json,
  unwrap: ({ json }) => json,
  mapTo({ json }, call) {
    call.text(0);
    return json;
  },

  contains: (node, call) => call.on(node.list, LIST_METHODS) ?? false,
  indexOf: (node, call) => positionOf(node, call),
  lastIndexOf: (node, call) => positionOf(node, call, 'findLastIndex'),
  append: (node, call) => node.become([...node.list, call.json(0)]),
  insertAt: (node, call) =>
    node.become(node.list.toSpliced(givenPosition(node, call, node.list.length), 0, call.json(1))),
  insertBefore: (node, call) => node.become(node.list.toSpliced(positionOf(node, call), 0, call.json(1))),
  insertAfter: (node, call) => node.become(node.list.toSpliced(positionOf(node, call) + 1, 0, call.json(1))),
  remove: (node, call) => node.become(node.list.toSpliced(positionOf(node, call), 1)),
  removeLast: (node, call) => node.become(node.list.toSpliced(positionOf(node, call, 'findLastIndex'), 1)),
  removeAt: (node, call) => node.become(node.list.toSpliced(givenPosition(node, call, node.list.length - 1), 1)),
});
