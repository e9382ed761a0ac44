import { basename } from 'node:path';
import { WSDL } from 'soap';
import { decodeXml } from '../../../engine/index.js';
import { UnusableContract } from '../contracts/contract.js';
import { fileNamedIn, readContractFile } from '../contracts/contract-file.js';
import { childOf, childrenOf, MalformedXml, parseTree, type XmlNode } from './xml-tree.js';

/** It holds only addresses. And in an imported file it has `soap` link types in circles, which it then fails to merge. */
const service = /<((?:[\w.-]+:)?service)\s[^>]*(?<!\/)>.*?<\/\1\s*>/gs;

export interface LoadedWsdl {
  /** With all that it imports. */
  definitions: WSDL['definitions'];
  /** The root of each file, by its path. They hold what `soap` reads past, such as attribute groups. */
  trees: Map<string, XmlNode>;
}

/** `soap` follows the imports, but is handed the text of each: left to itself it would fetch addresses, and read only UTF-8. */
export async function loadWsdl(file: string, text: string): Promise<LoadedWsdl> {
  const trees = new Map<string, XmlNode>();
  const fileOfText = new Map<string, string>();

  function admitted(path: string, xml: string): string {
    if (!trees.has(path)) trees.set(path, treeOf(path, xml));
    // It takes a location that begins with a declaration for the document itself.
    const declared = `<?xml version="1.0"?>${xml.replace(/^\s*<\?xml\s[^>]*>/, '').replace(service, '')}`;
    fileOfText.set(declared, path);
    return declared;
  }

  function overrideImportLocation(_: string, importer: string, location: string): string {
    const path = fileNamedIn(fileOfText.get(importer) ?? file, location);
    return admitted(path, readContractFile(path, decodeXml));
  }

  const root = admitted(file, text);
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
