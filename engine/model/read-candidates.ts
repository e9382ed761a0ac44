import type { Failure } from '../contract.js';
import { splitAtCommas } from '../expressions/juel/compile.js';
import { checkParts } from './check-parts.js';
import type { Reading } from './reading.js';
import { orRefuse, readSetting, type Setting, type SettingAt } from './setting.js';
import { NAMES, optional } from './setting-types.js';
import { attribute, childNamed, type XmlElement } from './xml.js';

const OWNER = /^(user|group)\s*\((.*)\)$/s;

/** The candidate users and groups, from all the places that can name them. Each is given once. */
export function readCandidates(id: string, xml: XmlElement, reading: Reading) {
  const entriesOf = (setting: string, text: string | undefined) => splitEntries({ id, setting }, text, reading);
  const owners = rolesOf(id, xml, 'potentialOwner', reading)
    .flatMap((text) => entriesOf('potentialOwner', text))
    .map((entry) => {
      const [, kind = 'group', text = entry] = OWNER.exec(entry) ?? [];
      return { kind, text: text.trim() };
    });

  function read(setting: string, kind: string): Setting<string[] | null> | undefined {
    const entries = [
      ...entriesOf(setting, attribute(xml, `camunda:${setting}`)),
      ...entriesOf(setting, attribute(childNamed(xml, 'zeebe:assignmentDefinition'), setting)),
      ...owners.filter((owner) => owner.kind === kind).map(({ text }) => text),
    ].map((text) => readSetting({ id, setting }, text, optional(NAMES), reading));
    if (entries.length === 0) return undefined;
    return (environment) => {
      const names = new Set(entries.flatMap((entry) => entry(environment) ?? []));
      return names.size > 0 ? [...names] : null;
    };
  }

  return { candidateUsers: read('candidateUsers', 'user'), candidateGroups: read('candidateGroups', 'group') };
}

/** The expression of each `humanPerformer` or each `potentialOwner`. */
export function rolesOf(id: string, xml: XmlElement, name: string, { findings }: Reading): string[] {
  return xml.children
    .filter((child) => child.name === name)
    .flatMap((role) => {
      checkParts(id, role, ['resourceAssignmentExpression'], findings);
      const assignment = childNamed(role, 'resourceAssignmentExpression');
      if (!assignment) return [];
      const text = childNamed(assignment, 'formalExpression')?.text.trim();
      if (text === undefined) findings.error(id, noFormalExpression(id, name));
      return text || [];
    });
}

/** Each entry is an expression of its own, so in `a,${b}` the variable may hold a list. */
function splitEntries(place: SettingAt, text: string | undefined, reading: Reading): string[] {
  if (text === undefined) return [];
  return text.startsWith('=') ? [text] : orRefuse(place, reading, [], () => splitAtCommas(text));
}

const noFormalExpression = (id: string, name: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `The ${name} of "${id}" has no formalExpression.`,
  fix: 'Put the names in a <formalExpression> inside the resourceAssignmentExpression.',
});
