import type { Failure } from '../contract.js';
import type { Findings } from './findings.js';
import { ignoredPart, isIgnorable, unsupportedPart, unusedPart } from './unsupported.js';
import { FLOW_NODES, isInert, REPEATABLE, SCOPES } from './vocabulary.js';
import { attribute, contentOf, type XmlElement } from './xml.js';

/** Reports each attribute, child and extension that is neither read nor inert, so nothing is dropped in silence. */
export function checkParts(id: string, xml: XmlElement, reads: readonly string[], findings: Findings): void {
  const refused = new Set<string>();
  for (const name of xml.attributes.keys()) {
    const part = `@${name}`;
    if (attribute(xml, name) && !reads.includes(part) && !isInert(part, xml)) refused.add(part);
  }

  const read = new Set<string>();
  const contents = new Set(SCOPES.has(xml.name) ? xml.children.filter(isFlowElement) : []);
  for (const child of contentOf(xml).filter((child) => !contents.has(child))) {
    if (read.has(child.name) && !REPEATABLE.has(child.name)) findings.error(id, repeatedPart(id, child.name));
    if (reads.includes(child.name)) read.add(child.name);
    else if (!isInert(child.name, xml, child)) refused.add(child.name);
    // The reader of one of our own elements checks what is in it.
    const isOwn = read.has(child.name) && child.name.startsWith('caseline:');
    if (!refused.has(child.name) && !isOwn) refuseStraySettings(child, findings, id);
  }

  for (const part of refused) {
    if (isIgnorable(part)) findings.warn(id, ignoredPart(id, part));
    else findings.error(id, unsupportedPart(id, part));
  }
}

/** The same for one of Camunda's extensions, whose attributes have no prefix. Camunda passes over unknown ones. */
export function checkExtension(id: string, xml: XmlElement, reads: readonly string[], findings: Findings): void {
  for (const part of partsOf(xml)) {
    if (!reads.includes(part) && !isInert(part, xml)) findings.warn(id, ignoredPart(id, part));
  }
}

/** For parts that the element reads in general, but that have no effect as it is set up. */
export function warnOfUnused(
  id: string,
  xml: XmlElement,
  unused: readonly string[],
  cause: string,
  findings: Findings,
) {
  for (const part of partsOf(xml)) if (unused.includes(part)) findings.warn(id, unusedPart(id, part, cause));
}

const partsOf = (xml: XmlElement): string[] => [
  ...[...xml.attributes.keys()].filter((name) => attribute(xml, name)).map((name) => `@${name}`),
  ...contentOf(xml).map(({ name }) => name),
];

/** Refuses our own settings where nothing looks for them, such as `caseline:pool` on a lane. */
export function refuseStraySettings(xml: XmlElement, findings: Findings, ownerId: string | null = null): void {
  const id = attribute(xml, 'id')?.slice(0, 255) ?? ownerId;
  for (const name of [xml.name, ...xml.attributes.keys()]) {
    if (name.startsWith('caseline:')) findings.error(id, unsupportedPart(id ?? xml.name, name));
  }
  for (const child of xml.children) refuseStraySettings(child, findings, id);
}

const isFlowElement = ({ name }: XmlElement): boolean => name === 'sequenceFlow' || FLOW_NODES.has(name);

const repeatedPart = (id: string, part: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `"${id}" has more than one ${part}.`,
  fix: 'Keep one of them.',
});
