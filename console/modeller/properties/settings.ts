import type { Project } from 'caseline/client';
import caseline from '../../../modeller/caseline-moddle.json';
import { type Changes, extensionOf, is, type Node, type Pen, removeExtension, updateExtension } from './moddle.js';

// What Caseline has beyond Camunda's own panel, which has the mappings, listeners, events, loops and assignments.

/** What there is to pick from. */
export interface Known extends Pick<Project, 'taskTypes' | 'pools'> {
  forms: string[];
  schemas: string[];
}

export interface Setting {
  id: string;
  label: string;
  description?: string;
  kind: 'text' | 'flag' | 'choice';
  /** For a choice: each value with its label. */
  options?: [string, string][];
  read(node: Node): string | boolean | undefined;
  write(pen: Pen, node: Node, value: string | boolean | undefined): void;
}

const attribute = (name: string) => ({
  id: name.replace(':', '-'),
  read: (node: Node) => node.get(name),
  write: (pen: Pen, node: Node, value: unknown) => pen.update([node, { [name]: value || undefined }]),
});

const text = (name: string, label: string, description?: string): Setting => ({
  kind: 'text',
  label,
  description,
  ...attribute(name),
});
const flag = (name: string, label: string, description?: string): Setting => ({
  ...text(name, label, description),
  kind: 'flag',
});
const choice = (name: string, label: string, options: [string, string][]): Setting => ({
  ...text(name, label),
  kind: 'choice',
  options,
});
const among = (none: string, values: string[]): [string, string][] => [
  ['', none],
  ...values.map((value): [string, string] => [value, value]),
];

const lock = choice('caseline:lock', 'Case lock', [
  ['', 'As usual'],
  ['case', 'Takes the lock'],
  ['none', 'Works without it'],
]);
const timeZone = text('caseline:timeZone', 'Time zone', 'Such as Europe/Berlin.');

const bulk: Setting = {
  ...flag('camunda:jobPriority', 'Low priority', 'Its work goes in the bulk lane, behind what people wait for.'),
  read: (node) => Number(node.get('camunda:jobPriority')) < 0,
  write: (pen, node, isLow) => pen.update([node, { 'camunda:jobPriority': isLow ? '-1' : undefined }]),
};

const savePoints: Setting[] = [
  flag('camunda:asyncBefore', 'Save point before', 'A later failure rolls back only to here.'),
  flag('camunda:asyncAfter', 'Save point after'),
  {
    ...flag('camunda:exclusive', 'Let other cases go first there'),
    read: (node) => node.get<boolean>('camunda:exclusive') === false,
    write: (pen, node, defers) => pen.update([node, { 'camunda:exclusive': !defers }]),
  },
];

function handler({ taskTypes }: Known, isCamunda8: boolean): Setting {
  const picking = choice('caseline:handler', 'Handler', among('None of the project’s', taskTypes));
  if (isCamunda8) {
    return {
      ...picking,
      read: (node) => extensionOf(node, 'zeebe:TaskDefinition')?.get('type'),
      write: (pen, node, type) => updateExtension(pen, node, 'zeebe:TaskDefinition', { type: type || undefined }),
    };
  }
  const others: Changes = {
    'camunda:class': undefined,
    'camunda:expression': undefined,
    'camunda:delegateExpression': undefined,
    'camunda:decisionRef': undefined,
  };
  const ownerOf = (node: Node): Node => definitionOf(node, 'Message') ?? node;
  return {
    ...picking,
    read: (node) => ownerOf(node).get('camunda:topic'),
    write: (pen, node, topic) =>
      pen.update([ownerOf(node), { ...others, 'camunda:type': 'external', 'camunda:topic': topic || '' }]),
  };
}

/** A form's id stands for the file of that name. */
function form({ forms }: Known, isCamunda8: boolean): Setting {
  const picking = choice(
    'camunda:formRef',
    'Form file',
    among(
      'None',
      forms.map((name) => name.replace(/\.form$/, '')),
    ),
  );
  if (!isCamunda8) {
    return {
      ...picking,
      write: (pen, node, id) =>
        pen.update([
          node,
          {
            'camunda:formRef': id || undefined,
            'camunda:formRefBinding': id ? 'deployment' : undefined,
            'camunda:formKey': undefined,
          },
        ]),
    };
  }
  return {
    ...picking,
    read: (node) => extensionOf(node, 'zeebe:FormDefinition')?.get('formId'),
    write: (pen, node, formId) =>
      formId
        ? updateExtension(pen, node, 'zeebe:FormDefinition', {
            formId,
            formKey: undefined,
            externalReference: undefined,
          })
        : removeExtension(pen, node, 'zeebe:FormDefinition'),
  };
}

const title: Setting = {
  ...text('caseline:title', 'Title of a case', 'Such as = "Claim of " + name.'),
  read: (node) => extensionOf(node, 'caseline:Metadata')?.get('title'),
  write: (pen, node, value) => updateExtension(pen, node, 'caseline:Metadata', { title: value || undefined }),
};

const definitionsOf = (node: Node): Node[] => node.get<Node[] | undefined>('eventDefinitions') ?? [];
const definitionOf = (node: Node, ...kinds: string[]): Node | undefined =>
  definitionsOf(node).find((each) => is(each, ...kinds.map((kind) => `bpmn:${kind}EventDefinition`)));

/** The groups of the panel for a process or a flow node, by their labels. */
export function settingsOf(node: Node, known: Known, isCamunda8: boolean): Record<string, (Setting | false)[]> {
  const pool = choice('caseline:pool', 'Worker pool', among('As usual', known.pools));
  if (is(node, 'bpmn:Process')) {
    return {
      Case: [
        title,
        choice('caseline:dossierSchema', 'Schema of the dossier', among('None', known.schemas)),
        text('camunda:historyTimeToLive', 'Archived after', 'From its end, such as P10Y.'),
        timeZone,
      ],
      'All its tasks': [pool, lock, bulk],
    };
  }
  if (!is(node, 'bpmn:FlowNode')) return {};

  const isForPeople = is(node, 'bpmn:UserTask');
  const isAutomatic =
    is(node, 'bpmn:ServiceTask', 'bpmn:SendTask', 'bpmn:BusinessRuleTask') ||
    (is(node, 'bpmn:ThrowEvent') && !!definitionOf(node, 'Message'));
  const isUnconnected = (end: string) => node.get<Node[]>(end).length === 0;
  const mayBeMilestone =
    is(node, 'bpmn:IntermediateThrowEvent') &&
    definitionsOf(node).length === 0 &&
    isUnconnected('incoming') &&
    isUnconnected('outgoing');
  const isItem =
    is(node.$parent, 'bpmn:AdHocSubProcess') &&
    isUnconnected('incoming') &&
    !is(node, 'bpmn:BoundaryEvent') &&
    !mayBeMilestone;
  return {
    Work: [
      isAutomatic && handler(known, isCamunda8),
      (isForPeople || (is(node, 'bpmn:StartEvent') && definitionsOf(node).length === 0)) && form(known, isCamunda8),
      isAutomatic && pool,
      (isAutomatic || isForPeople) && lock,
      isAutomatic && text('caseline:timeout', 'Time limit', 'Such as PT30S.'),
      isAutomatic && flag('caseline:inline', 'Inline', 'It has no save point of its own.'),
      isForPeople && text('caseline:expiry', 'Expires', 'A date, or a duration such as P14D.'),
      (is(node, 'bpmn:ReceiveTask', 'bpmn:SendTask') || !!definitionOf(node, 'Message', 'Signal')) &&
        text('caseline:correlationKey', 'Correlation key', 'Such as = order.id. By default the business key.'),
      !!definitionOf(node, 'Timer') && timeZone,
    ],
    'Ad-hoc rules': [
      isItem &&
        text(
          'caseline:precondition',
          'Precondition',
          'It starts when this holds, and is withdrawn when it no longer does.',
        ),
      isItem && text('caseline:entryCondition', 'Entry condition', 'It starts when this holds, and then stays.'),
      isItem && text('caseline:required', 'Required', 'true, or a condition.'),
      isItem && flag('caseline:repeatable', 'Repeatable'),
      is(node, 'bpmn:SubProcess') &&
        text(
          'caseline:exitCondition',
          'Exit condition',
          'The phase closes when this holds and nothing required is left.',
        ),
      mayBeMilestone && text('caseline:milestone', 'Milestone', 'It is reached when this first holds.'),
    ],
    'Save points and priority': mayBeMilestone ? [] : [...savePoints, bulk],
    Timeline: [
      text('caseline:log', 'Line for staff', 'Added when it completes.'),
      text('caseline:publicLog', 'Line for the applicant too'),
    ],
  };
}

/** What an element has kept from before its type or its place was changed, so that it can be cleared. */
export function leftOversOf(node: Node, offered: (Setting | false)[]): Setting[] {
  return caseline.types
    .flatMap((type) => (type.extends ? type.properties : []))
    .map(({ name, type }) => (type === 'Boolean' ? flag : text)(`caseline:${name}`, `caseline:${name}`))
    .filter(({ id, read }) => read(node) && !offered.some((setting) => setting && setting.id === id));
}

/** What a process derives from the dossier: each is a list inside `caseline:metadata`. The first field names an entry. */
export const metadataLists = [
  {
    label: 'Labels',
    property: 'labels',
    type: 'caseline:Label',
    fields: [text('name', 'Name'), text('value', 'Value', 'Such as = amount.')],
  },
  {
    label: 'People',
    property: 'people',
    type: 'caseline:People',
    fields: [text('part', 'Part', 'Such as applicant.'), text('value', 'Users')],
  },
  {
    label: 'Links',
    property: 'links',
    type: 'caseline:Link',
    fields: [
      text('relation', 'Relation'),
      text('url', 'URL'),
      text('title', 'Title'),
      text('caseId', 'Or a case’s id'),
    ],
  },
];
