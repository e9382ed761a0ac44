import { SaxesParser, type SaxesTagNS } from 'saxes';
import type { Failure } from '../contract.js';
import type { Findings } from './findings.js';
import { BPMN, CAMUNDA_DMN, INERT_NAMESPACES, prefixesUnder } from './namespaces.js';
import type { XmlElement } from './xml.js';

/** Lets the readers recurse, and bounds the parser's search for a prefix. */
const MAX_DEPTH = 200;
/** The parser copies a namespace's name for each attribute in it, and findings quote names. */
const MAX_NAME_LENGTH = 1000;

const NO_ATTRIBUTES: XmlElement['attributes'] = new Map();

class Refusal extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

export interface ParsedFile {
  readonly definitions: XmlElement;
  readonly isDmn: boolean;
  readonly isCamunda8: boolean;
  /** It names the namespace that the modellers of both Camundas put on a DMN file. */
  readonly isCamundaDmn: boolean;
}

/** Returns the `definitions` element, without the diagram and other tools' extensions, or reports why it cannot. */
export function parseXml(xml: string, findings: Findings): ParsedFile | undefined {
  try {
    const { definitions, foreignNamespaces, ...kind } = buildTree(xml);
    for (const uri of foreignNamespaces) findings.warn(null, extensionIgnored(uri));
    return definitions && { definitions, ...kind };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    findings.error(null, error.failure);
    return undefined;
  }
}

function buildTree(xml: string) {
  const parser = new SaxesParser({ xmlns: true });
  const foreignNamespaces = new Set<string>();
  /** From the root down; null for an element that is left out. */
  const open: (XmlElement | null)[] = [];
  let definitions: XmlElement | undefined;
  let prefixes: ReturnType<typeof prefixesUnder>;
  const kind = { isDmn: false, isCamunda8: false, isCamundaDmn: false };

  function prefixOf(uri: string): string | undefined {
    const prefix = prefixes?.get(uri);
    if (prefix === undefined && open[1]?.name === 'process' && !INERT_NAMESPACES.has(uri)) foreignNamespaces.add(uri);
    return prefix;
  }

  function toElement({ uri, local, attributes }: SaxesTagNS): XmlElement | null {
    // An element in no namespace is most likely BPMN that lost its prefix, so it is kept, to be refused.
    const prefix = uri === '' ? '{no namespace}' : prefixOf(uri);
    if (prefix === undefined) return null;
    const known = Object.values(attributes).flatMap(({ uri, local, value }): [string, string][] => {
      const prefix = uri === '' ? '' : prefixOf(uri);
      return prefix === undefined ? [] : [[prefix + local, value]];
    });
    return { name: prefix + local, attributes: known.length ? new Map(known) : NO_ATTRIBUTES, children: [], text: '' };
  }

  function addText(text: string): void {
    const element = open.at(-1);
    if (element) element.text += text;
  }

  parser.on('error', (error) => refuse(malformed(error.message)));
  parser.on('doctype', () => refuse(doctype));
  parser.on('attribute', ({ name, prefix, value }) => {
    if (prefix === 'xmlns' || name === 'xmlns') checkLength(value);
    checkLength(name);
    kind.isCamunda8 ||= name.endsWith(':executionPlatform') && value === 'Camunda Cloud';
    kind.isCamundaDmn ||= CAMUNDA_DMN.includes(value);
  });
  parser.on('opentag', (tag) => {
    checkLength(tag.name);
    if (open.length === MAX_DEPTH) refuse(malformed(`elements are nested more than ${MAX_DEPTH} deep.`));
    if (open.length === 0) {
      prefixes = prefixesUnder(tag.uri);
      if (!prefixes || tag.local !== 'definitions') refuse(notBpmn);
      kind.isDmn = tag.uri !== BPMN;
    }
    const parent = open.at(-1);
    const element = parent === null ? null : toElement(tag);
    if (element) parent?.children.push(element);
    kind.isCamunda8 ||= element?.name.startsWith('zeebe:') ?? false;
    definitions ??= element ?? undefined;
    open.push(element);
  });
  parser.on('closetag', () => open.pop());
  parser.on('text', addText);
  parser.on('cdata', addText);
  // Models pasted into code or mail often gain a blank first line, which XML forbids before the declaration.
  parser.write(xml.replace(/^\s+(?=<\?xml)/, '')).close();
  return { definitions, foreignNamespaces, ...kind };
}

function checkLength(name: string): void {
  if (name.length > MAX_NAME_LENGTH) refuse(malformed(`a name is longer than ${MAX_NAME_LENGTH} characters.`));
}

function refuse(failure: Failure): never {
  throw new Refusal(failure);
}

const malformed = (cause: string): Failure => ({
  code: 'MALFORMED_XML',
  message: `The file cannot be read as XML: ${cause.slice(0, 200).replace(/^(\d+):(\d+):/, 'line $1, column $2:')}`,
  fix: 'Correct the XML, or export the model again from the modelling tool.',
});

const doctype: Failure = {
  code: 'DOCTYPE_REFUSED',
  message: 'The file has a DOCTYPE. BPMN and DMN need none, and its entities could expand without limit.',
  fix: 'Remove the <!DOCTYPE> declaration.',
};

const notBpmn: Failure = {
  code: 'NOT_BPMN',
  message: `The root element is not <definitions> in the namespace ${BPMN}, or in that of DMN 1.1 to 1.5.`,
  fix: 'Export the model as BPMN 2.0 XML, or the decisions as DMN.',
};

const extensionIgnored = (uri: string): Failure => ({
  code: 'EXTENSION_IGNORED',
  message: `Extensions in the namespace "${uri}" are ignored.`,
  fix: "If they only serve the modelling tool, nothing needs doing. If they are meant for the engine, check the namespace's spelling.",
});
