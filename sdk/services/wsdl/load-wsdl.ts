import { basename } from 'node:path';
import { WSDL } from 'soap';
import { decodeXml } from '../../../engine/index.js';
import { UnusableContract } from '../contracts/contract.js';
import { fileNamedIn, readContractFile } from '../contracts/contract-file.js';
import { childOf, childrenOf, MalformedXml, parseTree, type XmlNode } from './xml-tree.js';

/** It holds only addresses. And in an imported file it has `soap` link types in circles, which it then fails to merge. */
const service = /<((?:[\w.-]+:)?service)\s[^>]*(?<!\/)>.*?<\/\1\s*>/gs;

interface LoadedWsdl {
  /** With all that it imports. */
  definitions: WSDL['definitions'];
  /** The root of each file, by its path. They hold what `soap` reads past, such as attribute groups. */
  trees: Map<string, XmlNode>;
}

/** `soap` is handed the text of each file: left to itself it would fetch addresses, and read only UTF-8. */
export async function loadWsdl(file: string, rootText: string): Promise<LoadedWsdl> {
  const trees = new Map<string, XmlNode>();
  const texts = new Map([[file, '']]);
  for (const path of texts.keys()) {
    const xml = path === file ? rootText : readContractFile(path, decodeXml);
    const tree = treeOf(path, xml);
    trees.set(path, tree);
    // It takes a location that begins with a declaration for the document itself.
    texts.set(path, `<?xml version="1.0"?>${xml.replace(/^\s*<\?xml\s[^>]*>/, '').replace(service, '')}`);
    const imported = locationsIn(tree).map((location) => fileNamedIn(path, location));
    for (const next of imported) if (!texts.has(next)) texts.set(next, '');
  }

  function overrideImportLocation(_: string, importer: string, location: string): string {
    const [from = file] = [...texts].find(([, text]) => text === importer) ?? [];
    const text = texts.get(fileNamedIn(from, location));
    if (!text) throw new Error(`${location} is imported in a place that has no imports`);
    return text;
  }

  const root = texts.get(file) ?? '';
  if (trees.get(file)?.name !== 'definitions') {
    throw new UnusableContract(`${basename(file)} is XML, but not WSDL 1.1, whose root is <definitions>.`);
  }
  try {
    const wsdl = new WSDL(root, root, { wsdl_options: { overrideImportLocation } });
    await new Promise<void>((resolve, reject) => wsdl.onReady((error) => (error ? reject(error) : resolve())));
    const { definitions } = wsdl;
    for (const binding of Object.values(definitions.bindings)) binding.postProcess(definitions);
    return { definitions, trees };
  } catch (cause) {
    if (cause instanceof UnusableContract) throw cause;
    const fault = `${basename(file)} cannot be linked (${(cause as Error).message}). See that it imports all that its messages name.`;
    throw new UnusableContract(fault, { cause });
  }
}

function treeOf(file: string, xml: string): XmlNode {
  try {
    return parseTree(xml);
  } catch (cause) {
    throw cause instanceof MalformedXml ? new UnusableContract(`${basename(file)} ${cause.message}.`) : cause;
  }
}

export const schemasIn = (root: XmlNode): XmlNode[] =>
  root.name === 'schema' ? [root] : childrenOf(childOf(root, 'types'), 'schema');

const locationsIn = (root: XmlNode): string[] =>
  [root, ...schemasIn(root)]
    .flatMap((node) => childrenOf(node, 'import', 'include'))
    .flatMap(({ attributes }) => attributes.get('schemaLocation') || attributes.get('location') || []);
