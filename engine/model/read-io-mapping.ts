import { compileFeel } from '../expressions/feel.js';
import type { Json } from '../json.js';
import { isObject, ownValue } from '../json-values.js';
import { checkParts } from './check-parts.js';
import { type Mappings, noTarget } from './mappings.js';
import type { Reading } from './reading.js';
import { compile, guarded } from './setting.js';
import { attribute, childNamed, childrenNamed, type XmlElement } from './xml.js';

/** Camunda 8's. A target such as `order.total` sets one field: of a new local object, or of the variable outside. */
export function readIoMapping(id: string, owner: XmlElement, reading: Reading): Mappings {
  const xml = childNamed(owner, 'zeebe:ioMapping');
  if (xml) checkParts(id, xml, ['zeebe:input', 'zeebe:output'], reading.findings);
  const read = (side: 'input' | 'output') =>
    childrenNamed(xml, `zeebe:${side}`).map((mapping) => {
      const target = attribute(mapping, 'target') ?? '';
      const [name = '', ...path] = target.split('.', 64);
      if (!name) reading.findings.error(id, noTarget(id));
      const place = { id, setting: `${side} "${target}"` };
      const source = mapping.attributes.get('source') ?? null;
      reading.wiring.wires.push({ elementId: id, kind: side, target: [name, ...path], source: source ?? undefined });
      const feel = /^\s*=(.*)$/s.exec(source ?? '')?.[1];
      return { name, path, value: feel ? guarded(place, compile(place, feel, compileFeel, reading)) : () => source };
    });
  return {
    inputs: read('input').map(({ name, path, value }) => (environment) => {
      environment.setLocal(name, withField(ownValue(environment.localVariables(), name), path, value(environment)));
    }),
    outputs: read('output').map(({ name, path, value }) => (environment) => {
      // An instance has its own variable for the loop's output, which the mapping must be able to reach.
      const outer = environment.token.index === undefined ? environment.outer() : environment;
      outer.set(name, withField(outer.variable(name), path, value(environment)));
    }),
  };
}

function withField(base: Json | undefined, [key, ...rest]: string[], value: Json): Json {
  if (key === undefined) return value;
  const object = isObject(base) ? base : {};
  return { ...object, [key]: withField(ownValue(object, key), rest, value) };
}
