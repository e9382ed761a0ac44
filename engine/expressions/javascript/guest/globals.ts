/** Guest code: the names that a script finds, apart from `Date`. */
export const GLOBALS = `
class BpmnError extends Error {
  constructor(errorCode, message) {
    super(message ?? undefined);
    this.errorCode = String(errorCode);
  }
  getErrorCode() {
    return this.errorCode;
  }
}

const ignore = () => {};
const builtIn = (name) => (...values) => ask({ type: 'built-in', name, values });
const randomUUID = () => ask({ type: 'uuid' });

function ArrayList(items) {
  return Array.isArray(items) ? [...items] : [];
}

function HashMap(entries) {
  return Object.assign(Object.create(mapPrototype), entries);
}

const packages = {
  java: {
    lang: { System: { out: { print: ignore, println: ignore }, currentTimeMillis: Date.now } },
    util: { ArrayList, HashMap, LinkedHashMap: HashMap, Date, UUID: { randomUUID }, Arrays: { asList: (...items) => items.flat() } },
  },
  org: { camunda: { bpm: { engine: { delegate: { BpmnError } } }, spin: { Spin: { S: builtIn('S'), JSON: builtIn('JSON') } } } },
};

function javaType(name) {
  const type = name.split('.').reduce((inner, part) => inner?.[part], packages);
  if (!type) throw new TypeError('a Java class is not available');
  return type;
}

Math.random = () => ask({ type: 'random' });
hide(globalThis, {
  ...packages,
  BpmnError,
  Java: { type: javaType, from: (items) => [...items], to: (items) => items },
  S: builtIn('S'),
  JSON: hide(builtIn('JSON'), { parse, stringify }),
  print: ignore,
  console: { log: ignore, debug: ignore, info: ignore, warn: ignore, error: ignore },
});

/** Read when it is first used. A name that the script or the language has taken is left alone. */
function exposeVariable(name) {
  const taken = Object.getOwnPropertyDescriptor(globalThis, name);
  if (taken && !taken.get) return;
  let value;
  Object.defineProperty(globalThis, name, {
    configurable: true,
    get: () => (value === undefined ? (value = ask({ type: 'name', name })) : value),
    set: (assigned) => hide(globalThis, { [name]: assigned }),
  });
}

function exposeFunction(name) {
  const [root, method] = name.split('.');
  const call = (...values) => ask({ type: 'function', name, values });
  const taken = Object.getOwnPropertyDescriptor(globalThis, root);
  if (taken && !taken.enumerable) return;
  if (method) (globalThis[root] ??= {})[method] = call;
  else globalThis[root] = call;
}
`;
