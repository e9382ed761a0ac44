import type { FileReading } from './reading.js';
import { attribute, type XmlElement } from './xml.js';

/** Looser than XML's rule for ids, which modelling tools break harmlessly, as by starting with a digit. */
const USABLE_ID = /^[^\s:]{1,255}$/u;

/** Returns the element's id if it is usable and not taken, else reports that. */
export function claimId(
  xml: XmlElement,
  { ids, findings }: Pick<FileReading, 'ids' | 'findings'>,
  scopeId: string | null = null,
): string | undefined {
  const id = attribute(xml, 'id');
  if (id === undefined || !USABLE_ID.test(id)) {
    findings.error(id?.slice(0, 255) ?? scopeId, {
      code: 'INVALID_ID',
      message: `An element <${xml.name}>${scopeId ? ` in "${scopeId}"` : ''} has ${id === undefined ? 'no id' : 'an id that cannot be used'}.`,
      fix: 'Give it an id of at most 255 characters, with no spaces or colons.',
    });
    return undefined;
  }
  if (ids.has(id)) {
    findings.error(id, {
      code: 'DUPLICATE_ID',
      message: `The id "${id}" is used more than once.`,
      fix: 'Give each element an id of its own.',
    });
    return undefined;
  }
  ids.add(id);
  return id;
}
