import type { ProcessRef } from '../contract.js';
import type { Reading } from './reading.js';
import { invalidSetting, isExpression, readSetting, refusedSetting, type Setting } from './setting.js';
import { NAME, WHOLE_NUMBER } from './setting-types.js';
import { attribute, childNamed, type XmlElement } from './xml.js';

/** Where a call of a process or a decision is written. */
interface Written {
  readonly kind: 'process' | 'decision';
  /** The id, or an expression that gives it. */
  readonly source: string;
  readonly xml: XmlElement;
  /** How the names of Camunda 7's attributes begin, such as `camunda:calledElement`. */
  readonly prefix: string;
  readonly zeebe: XmlElement | undefined;
}

export const bindingParts = (prefix: string): string[] =>
  ['Binding', 'Version', 'VersionTag'].map((suffix) => `@${prefix}${suffix}`);

/** That of a process or a decision, by which a call may ask for it. */
export const versionTagOf = (xml: XmlElement): string | undefined =>
  attribute(xml, 'camunda:versionTag') ?? attribute(childNamed(xml, 'zeebe:versionTag'), 'value');

/** Which version of which process or decision an element asks for. It is noted among the model's needs. */
export function readReference(id: string, written: Written, reading: Reading): Setting<ProcessRef> {
  const { kind, source } = written;
  const calledId = readSetting({ id, setting: `called ${kind}` }, source, NAME, reading);
  const { fixed, version } = readVersion(id, written, reading);
  reading.needs[kind === 'process' ? 'processes' : 'decisions'].push({
    elementId: id,
    ...(!isExpression(source) && { id: source }),
    ...(fixed && { version: fixed }),
  });
  return (environment) => ({ id: calledId(environment), version: version(environment) });
}

function readVersion(
  id: string,
  { xml, prefix, zeebe }: Written,
  reading: Reading,
): { fixed: ProcessRef['version'] | undefined; version: Setting<ProcessRef['version']> } {
  const place = { id, setting: 'called version' };
  const binding = attribute(zeebe, 'bindingType') ?? attribute(xml, `${prefix}Binding`) ?? 'latest';
  if (binding === 'latest' || binding === 'deployment') return { fixed: binding, version: () => binding };
  if (binding === 'version') {
    const source = attribute(xml, `${prefix}Version`) ?? '';
    return { fixed: WHOLE_NUMBER.convert(source), version: readSetting(place, source, WHOLE_NUMBER, reading) };
  }
  if (binding !== 'versionTag') {
    reading.findings.error(id, invalidSetting(place, 'its binding is not latest, deployment, version or versionTag'));
    return { fixed: undefined, version: refusedSetting };
  }
  const source = attribute(zeebe, 'versionTag') ?? attribute(xml, `${prefix}VersionTag`) ?? '';
  const tag = readSetting(place, source, NAME, reading);
  return {
    fixed: isExpression(source) ? undefined : { tag: source },
    version: (environment) => ({ tag: tag(environment) }),
  };
}
