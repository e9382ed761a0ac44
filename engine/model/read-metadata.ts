import { type Link, METADATA_LIMITS as limits } from '../metadata/metadata.js';
import type { MetadataRules, Rule } from '../metadata/rules.js';
import { CASE_IDS, SHOWN_TEXT, URLS, USERS } from '../metadata/value-types.js';
import type { Reading } from './reading.js';
import {
  compile,
  compileEither,
  invalidSetting,
  isExpression,
  readSetting,
  refusedSetting,
  type Setting,
  type SettingType,
  typed,
  unlessUnknown,
} from './setting.js';
import { attribute, childNamed, childrenNamed, type XmlElement } from './xml.js';

/** The attributes of each element. That of a rule's name comes first. */
const ATTRIBUTES: Record<string, string[]> = {
  'caseline:metadata': ['title'],
  'caseline:label': ['name', 'value'],
  'caseline:people': ['part', 'value'],
  'caseline:link': ['relation', 'caseId', 'url', 'title'],
};

export function readMetadata(process: XmlElement, reading: Reading): MetadataRules | undefined {
  const xml = childNamed(process, 'caseline:metadata');
  if (!xml) return undefined;
  checkShape(xml, reading);

  function rulesIn<Value>(kind: string, most: number, read: (rule: XmlElement, what: string) => Setting<Value[]>) {
    const rules = childrenNamed(xml, `caseline:${kind}`).map((rule): Rule<Value> => {
      const [nameAttribute = ''] = ATTRIBUTES[rule.name] ?? [];
      const name = attribute(rule, nameAttribute) ?? '';
      if (name === '' || name.length > limits.nameLength || name === '__proto__' || isExpression(name))
        refuse(reading, rule.name, `its "${nameAttribute}" must be plain text of 1 to ${limits.nameLength} characters`);
      return { name, values: read(rule, `${kind} "${name.slice(0, limits.nameLength)}"`) };
    });
    const names = new Set(rules.map(({ name }) => name));
    if (names.size > most) refuse(reading, xml?.name ?? '', `it has more than ${most} of caseline:${kind}`);
    if (kind === 'label' && names.size < rules.length) refuse(reading, xml?.name ?? '', 'two labels have one name');
    return rules;
  }

  return {
    title: attribute(xml, 'title') ? readValues(xml, 'title', 'title', SHOWN_TEXT, reading) : undefined,
    labels: rulesIn('label', limits.labels, (rule, what) => readValues(rule, 'value', what, SHOWN_TEXT, reading)),
    people: rulesIn('people', limits.parts, (rule, what) => readValues(rule, 'value', what, USERS, reading)),
    links: rulesIn('link', limits.links, (rule, what) => readLinks(rule, what, reading)),
  };
}

function readLinks(xml: XmlElement, what: string, reading: Reading): Setting<Link[]> {
  const relation = attribute(xml, 'relation') ?? '';
  if (attribute(xml, 'caseId')) {
    if (attribute(xml, 'url') || attribute(xml, 'title')) refuse(reading, what, 'a link to a case has no url or title');
    const ids = readValues(xml, 'caseId', what, CASE_IDS, reading);
    return (environment) => ids(environment).map((caseId) => ({ relation, caseId }));
  }
  const urls = readValues(xml, 'url', what, URLS, reading);
  const titles = attribute(xml, 'title') ? readValues(xml, 'title', what, SHOWN_TEXT, reading) : () => [];
  return (environment) => {
    const [title] = titles(environment);
    return urls(environment).map((url) => ({ relation, url, ...(title && { title }) }));
  };
}

/** A dossier fills up as its case goes on, so a variable that is not set yet is no fault. */
function readValues(xml: XmlElement, name: string, what: string, type: SettingType<string[]>, reading: Reading) {
  const place = { id: reading.processId, setting: what };
  const text = attribute(xml, name);
  if (text === undefined) return refuse(reading, what, `it has no "${name}"`);
  if (!isExpression(text)) return readSetting(place, text, type, reading);
  return typed(place, type, unlessUnknown(compile(place, text, compileEither, reading), null));
}

function checkShape(metadata: XmlElement, reading: Reading): void {
  for (const xml of [metadata, ...metadata.children]) {
    const known = Object.hasOwn(ATTRIBUTES, xml.name) && (xml === metadata || xml.name !== metadata.name);
    const stray = [...xml.attributes.keys()].find((name) => !ATTRIBUTES[xml.name]?.includes(name));
    if (!known) refuse(reading, xml.name, 'caseline:metadata holds only caseline:label, people and link');
    else if (stray) refuse(reading, xml.name, `it has "${stray}", and takes only ${ATTRIBUTES[xml.name]?.join(', ')}`);
    else if (xml.text.trim() || (xml !== metadata && xml.children[0])) refuse(reading, xml.name, 'it takes no content');
  }
}

function refuse({ processId: id, findings }: Reading, setting: string, cause: string): Setting<never> {
  findings.error(id, invalidSetting({ id, setting }, cause));
  return refusedSetting;
}
