import type { Failure, Instant, UserSpec } from '../contract.js';
import { compileJuel, hasJuel } from '../expressions/juel/compile.js';
import { storableText } from '../storable.js';
import { checkParts } from './check-parts.js';
import { formKeyOf } from './form-names.js';
import type { FlowNode } from './model.js';
import { readCandidates, rolesOf } from './read-candidates.js';
import { readTaskOptions, TASK_OPTION_PARTS } from './read-task-options.js';
import type { Reading } from './reading.js';
import { compile, readSetting, type Setting, type SettingType, typed } from './setting.js';
import { DATE_OR_DURATION, NAME, optional, TEXT, WHOLE_NUMBER } from './setting-types.js';
import { attribute, childNamed, type XmlElement } from './xml.js';

/** Camunda 8's extensions, with the settings in each. Camunda 7 has an attribute of the same name for each setting. */
const EXTENSIONS = new Map([
  ['zeebe:assignmentDefinition', ['assignee', 'candidateUsers', 'candidateGroups']],
  ['zeebe:taskSchedule', ['dueDate', 'followUpDate']],
  ['zeebe:priorityDefinition', ['priority']],
]);

const MAX_TASK_NAME_LENGTH = 1000;

export const USER_TASK_PARTS = [
  ...TASK_OPTION_PARTS,
  ...[...EXTENSIONS].flatMap(([extension, settings]) => [extension, ...settings.map((name) => `@camunda:${name}`)]),
  '@caseline:expiry',
  'camunda:formData',
  'zeebe:taskHeaders',
  'humanPerformer',
  'potentialOwner',
];

export function readUserTask(node: FlowNode, xml: XmlElement, reading: Reading): Setting<UserSpec> {
  const { id } = node;
  const extensions = [...EXTENSIONS].flatMap(([name, settings]) => {
    const extension = childNamed(xml, name);
    const parts = settings.map((setting) => `@${setting}`);
    if (extension) checkParts(id, extension, parts, reading.findings);
    return extension ?? [];
  });

  function read<Value>(setting: string, type: SettingType<Value>, ...otherSpellings: (string | undefined)[]) {
    const spellings = [attribute(xml, `camunda:${setting}`), ...extensions.map((part) => attribute(part, setting))];
    const [text, ...others] = [...spellings, ...otherSpellings].filter((text) => text !== undefined);
    if (others.some((other) => other !== text)) reading.findings.error(id, setTwice(id, setting));
    return text === undefined ? undefined : readSetting({ id, setting }, text, optional(type), reading);
  }

  function readInstant(setting: string, otherSpelling?: string): Setting<Instant | null> | undefined {
    const schedule = read(setting, DATE_OR_DURATION, otherSpelling);
    return schedule && ((environment) => schedule(environment)?.(environment).dueAt ?? null);
  }

  const formKey = formKeyOf(xml);
  const options = { ...readTaskOptions(node, xml, reading), ...(formKey && { formKey }) };
  const settings = Object.entries({
    assignee: read('assignee', NAME, ...rolesOf(id, xml, 'humanPerformer', reading)),
    ...readCandidates(id, xml, reading),
    priority: read('priority', WHOLE_NUMBER),
    dueAt: readInstant('dueDate'),
    followUpAt: readInstant('followUpDate'),
    expiresAt: readInstant('expiry', attribute(xml, 'caseline:expiry')),
  } satisfies { [Field in keyof UserSpec]?: Setting<UserSpec[Field] | null> | undefined }).flatMap(
    ([field, setting]) => (setting ? { field, setting } : []),
  );

  return (environment) => {
    const spec: UserSpec = { kind: 'user', ...options };
    for (const { field, setting } of settings) {
      const value = setting(environment);
      if (value !== null) Object.assign(spec, { [field]: value });
    }
    return spec;
  };
}

/** As in Camunda 7, it may have JUEL in it. */
export function readTaskName({ id, name }: FlowNode, reading: Reading): Setting<string | null> {
  const place = { id, setting: 'name' };
  if (reading.isCamunda8 || !name || !hasJuel(name)) return () => name;
  const text = typed(place, optional(TEXT), compile(place, name, compileJuel, reading));
  return (environment) => {
    const whole = text(environment);
    return whole && storableText(whole.slice(0, MAX_TASK_NAME_LENGTH));
  };
}

const setTwice = (id: string, setting: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `The ${setting} of "${id}" is set in two ways that differ.`,
  fix: 'Keep one of them.',
});
