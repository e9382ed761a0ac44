import { addUnder } from '../groups.js';

/** Names carry the prefix from `namespaces.ts`, and none for BPMN's own. */
export interface XmlElement {
  readonly name: string;
  readonly attributes: ReadonlyMap<string, string>;
  readonly children: XmlElement[];
  text: string;
}

/** Modelling tools write an empty attribute for a field left blank, so that counts as none. */
export const attribute = (xml: XmlElement | undefined, name: string): string | undefined =>
  xml?.attributes.get(name)?.trim() || undefined;

export const isTrue = (value: string | undefined): boolean => value === 'true' || value === '1';

export const isFalse = (value: string | undefined): boolean => value === 'false' || value === '0';

/** The id that an attribute refers to. An id has no colon, so what precedes one is a namespace prefix. */
export const reference = (xml: XmlElement, name: string): string | undefined => attribute(xml, name)?.split(':').at(-1);

/** The children, with the contents of `extensionElements` in its place. */
export const contentOf = (xml: XmlElement): XmlElement[] =>
  xml.children.flatMap((child) => (child.name === 'extensionElements' ? child.children : child));

/** Each listener of an element looks up that element's settings, which must not mean a search of all its children. */
const indexes = new WeakMap<XmlElement, Map<string, XmlElement[]>>();

export function childrenNamed(xml: XmlElement | undefined, name: string): readonly XmlElement[] {
  if (!xml?.children.length) return [];
  let index = indexes.get(xml);
  if (!index) {
    index = new Map();
    for (const child of contentOf(xml)) addUnder(index, child.name, child);
    indexes.set(xml, index);
  }
  return index.get(name) ?? [];
}

/** The element and all inside it. */
export const descendantsOf = (xml: XmlElement): XmlElement[] => [xml, ...xml.children.flatMap(descendantsOf)];

/** The trimmed text of a child, if it has any. */
export const textOf = (xml: XmlElement, name: string): string | undefined =>
  childNamed(xml, name)?.text.trim() || undefined;

export const childNamed = (xml: XmlElement | undefined, name: string): XmlElement | undefined =>
  childrenNamed(xml, name)[0];
