import { SaxesParser } from 'saxes';

const maxDepth = 200;

export interface XmlNode {
  name: string;
  uri: string;
  /** By their expanded names. */
  attributes: Map<string, string>;
  /** The namespaces in scope, by prefix. */
  prefixes: Record<string, string>;
  children: XmlNode[];
  text: string;
}

/** The message completes "It …". It quotes nothing, since a reply holds a case's data. */
export class MalformedXml extends Error {
  override readonly name = 'MalformedXml';
}

export const expanded = (uri: string, name: string): string => (uri ? `{${uri}}${name}` : name);

export const localPart = (name: string): string => name.trim().replace(/^.*[:}]/s, '');

/** The expanded form of a prefixed name that the node holds as a value. */
export function resolved({ prefixes }: XmlNode, name: string): string {
  const prefix = name.includes(':') ? name.trim().split(':')[0] : '';
  return expanded(prefixes[prefix ?? ''] ?? '', localPart(name));
}

export const childrenOf = (node: XmlNode | undefined, ...names: string[]): XmlNode[] =>
  node?.children.filter(({ name }) => names.includes(name)) ?? [];

export const childOf = (node: XmlNode | undefined, ...names: string[]): XmlNode | undefined =>
  node?.children.find(({ name }) => names.includes(name));

/** No entity is ever expanded or fetched: the parser knows only the five of XML itself. */
export function parseTree(xml: string): XmlNode {
  const parser = new SaxesParser({ xmlns: true });
  const prefixes = Object.assign(Object.create(null), { xml: 'http://www.w3.org/XML/1998/namespace' });
  const document: XmlNode = { name: '', uri: '', attributes: new Map(), prefixes, children: [], text: '' };
  const open = [document];
  const top = (): XmlNode => open.at(-1) ?? document;
  const addText = (text: string): void => {
    top().text += text;
  };

  parser.on('error', () => {
    throw new MalformedXml(`is not well-formed XML at line ${parser.line}, column ${parser.column}`);
  });
  parser.on('opentag', ({ local, uri, ns, attributes }) => {
    if (open.length > maxDepth) throw new MalformedXml(`is nested more than ${maxDepth} deep`);
    const inherited = top().prefixes;
    const node = {
      name: local,
      uri,
      attributes: new Map(Object.values(attributes).map((each) => [expanded(each.uri, each.local), each.value])),
      prefixes: Object.keys(ns).length > 0 ? Object.assign(Object.create(inherited), ns) : inherited,
      children: [],
      text: '',
    };
    top().children.push(node);
    open.push(node);
  });
  parser.on('closetag', () => open.pop());
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.write(xml.trimStart()).close();
  return document.children[0] as XmlNode;
}
