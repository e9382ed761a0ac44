/** Guest code: questions to the host, and the values that come back. `host` and `methodNames` are given to it. */
export const BRIDGE = `
const { parse, stringify } = JSON;

function hide(target, members) {
  for (const [name, value] of Object.entries(members)) {
    Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }
  return target;
}

function toData(key, value) {
  if (value instanceof Promise) throw new TypeError('a promise is not data');
  if (value instanceof Set) return [...value];
  return value instanceof Map ? Object.fromEntries(value) : value;
}

function toArgument(key, value) {
  if (typeof value === 'number' && !Number.isFinite(value)) throw new RangeError('a number is not finite');
  return toData(key, value);
}

/** The host keeps the failure itself, and throws it again unless the script catches this. */
const failures = new WeakMap();
/** The values whose methods the host ran. It may change one later, through a node that it gave out. */
const lent = [];

function ask(request) {
  const reply = parse(host(stringify(request, toArgument)));
  for (const name of reply.written) exposeVariable(name);
  for (const [index, json] of reply.changed) overwrite(lent[index], json);
  if (!reply.failure) return revive(reply.value);
  const { index, code, message } = reply.failure;
  const error = code === undefined ? new Error(message) : new BpmnError(code, message);
  failures.set(error, index);
  throw error;
}

function revive({ json, handle, items }) {
  if (items) return items.map(revive);
  return handle === undefined ? withMethods(json) : hostObject(handle);
}

function hostObject(handle) {
  const method = (name) => (...values) => ask({ type: 'method', receiver: { handle }, name, values });
  const toJSON = () => ask({ type: 'json', handle });
  return new Proxy({}, {
    get(_, name) {
      if (typeof name === 'symbol') return undefined;
      if (name === 'toJSON') return toJSON;
      if (name === 'valueOf') return () => ask({ type: 'primitive', handle });
      const value = ask({ type: 'property', handle, name });
      return value === undefined ? method(name) : value;
    },
    set(_, name, value) {
      method('set' + name[0].toUpperCase() + name.slice(1))(value);
      return true;
    },
  });
}

function borrow(target, names) {
  const forward = (name) =>
    function (...values) {
      const index = typeof this === 'object' ? lent.push(this) - 1 : undefined;
      return ask({ type: 'method', receiver: { json: this, index }, name, values });
    };
  return hide(target, Object.fromEntries(names.filter((name) => !(name in target)).map((name) => [name, forward(name)])));
}

function overwrite(target, json) {
  if (Array.isArray(target)) target.length = 0;
  for (const key of Object.keys(target)) delete target[key];
  Object.assign(target, withMethods(json));
}

// Loops call these, and asking the host would copy the whole list each time.
hide(Array.prototype, {
  size() {
    return this.length;
  },
  get(index) {
    if (!(index in this)) throw new RangeError('a position is out of range');
    return this[index];
  },
  add(...values) {
    if (values.length > 1) this.splice(values[0], 0, values[1]);
    else this.push(values[0]);
    return true;
  },
});
borrow(Array.prototype, methodNames.list);
borrow(String.prototype, methodNames.string);
borrow(Number.prototype, methodNames.number);
borrow(Boolean.prototype, methodNames.boolean);

// Not on Object.prototype, where "get" would spoil every property descriptor.
const mapPrototype = hide(borrow({}, methodNames.map), {
  toString() {
    return stringify(this);
  },
});

function withMethods(json) {
  if (typeof json !== 'object' || json === null) return json;
  Object.values(json).forEach(withMethods);
  return Array.isArray(json) ? json : Object.setPrototypeOf(json, mapPrototype);
}
`;
