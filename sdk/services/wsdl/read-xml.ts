import { addUnder } from '../../../engine/groups.js';
import type { Json, Variables } from '../../../engine/json.js';
import { type Complex, type Field, instanceUri, textKey, typeKey } from './shape.js';
import { valueIn } from './simple-types.js';
import { expanded, localPart, type XmlNode } from './xml-tree.js';

const instance = (node: XmlNode, name: string): string => node.attributes.get(expanded(instanceUri, name)) ?? '';
const isNil = (node: XmlNode): boolean => ['true', '1'].includes(instance(node, 'nil'));

/** The contract gives each value its type, so a list of one is still a list, and "007" is still text. */
export function valueOfElement(field: Field, node: XmlNode): Json {
  if (isNil(node)) return null;
  const declared = field.shape();
  if (declared.kind === 'simple') return declared.schema.type ? valueIn(declared, node.text) : untyped(node);
  const named = localPart(instance(node, 'type'));
  const subtype = named ? declared.subtypes().find(({ name }) => name?.local === named) : undefined;
  return subtype ? { [typeKey]: named, ...contentOf(subtype, node) } : contentOf(declared, node);
}

/** Elements are matched by their local names, since services are careless with namespaces. */
export function contentOf({ fields, text, isOpen }: Complex, node: XmlNode): Variables {
  const children = byName(node);
  const entries: [string, Json][] = text ? [[textKey, valueIn(text, node.text)]] : [];
  for (const field of fields) {
    if (field.isAttribute) {
      const given = node.attributes.get(expanded(field.uri, field.name));
      if (given !== undefined) entries.push([field.key, valueOfElement(field, { ...bare, text: given })]);
      continue;
    }
    // Many services send nil for an element that the contract only lets them leave out.
    const nodes = children.get(field.name)?.filter((child) => field.isNillable || !isNil(child)) ?? [];
    const values = nodes.map((child) => valueOfElement(field, child));
    if (field.isList || values.length > 0) entries.push([field.key, field.isList ? values : oneOrAll(values)]);
    children.delete(field.name);
  }
  return Object.fromEntries([...(isOpen ? untypedEntries(children) : []), ...entries]);
}

/** For what the contract does not describe: text, or an object in which only a repeated element is a list. */
export const untyped = (node: XmlNode): Json =>
  node.children.length === 0 ? node.text : Object.fromEntries(untypedEntries(byName(node)));

const untypedEntries = (children: Map<string, XmlNode[]>): [string, Json][] =>
  [...children].map(([name, nodes]) => [name, oneOrAll(nodes.map((node) => (isNil(node) ? null : untyped(node))))]);

const oneOrAll = (values: Json[]): Json => (values.length === 1 ? (values[0] as Json) : values);

const bare: XmlNode = { name: '', uri: '', attributes: new Map(), prefixes: {}, children: [], text: '' };

function byName({ children }: XmlNode): Map<string, XmlNode[]> {
  const named = new Map<string, XmlNode[]>();
  for (const child of children) addUnder(named, child.name, child);
  return named;
}
