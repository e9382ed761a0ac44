import type { Findings } from './findings.js';
import { attribute, isFalse, isTrue, type XmlElement } from './xml.js';

/** An attribute that must be true or false. Undefined if it is absent, or neither. */
export function readFlag(id: string, xml: XmlElement, name: string, findings: Findings): boolean | undefined {
  const value = attribute(xml, name);
  if (isTrue(value) || isFalse(value)) return isTrue(value);
  if (value === undefined) return undefined;
  findings.error(id, {
    code: 'INVALID_SETTING',
    message: `The ${name} of "${id}" is neither true nor false.`,
    fix: 'Write "true" or "false".',
  });
  return undefined;
}
