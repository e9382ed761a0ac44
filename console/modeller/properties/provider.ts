import { CheckboxEntry, Group, ListGroup, SelectEntry, TextFieldEntry } from '@bpmn-io/properties-panel';
import type { Injector, ModuleDeclaration } from 'didi';
import { type Changes, extensionOf, is, type Node, type Pen, updateExtension } from './moddle.js';
import { type Known, leftOversOf, metadataLists, type Setting, settingsOf } from './settings.js';

interface Shape {
  businessObject: Node;
}

interface PanelGroup {
  id: string;
}

/** After Camunda's providers, whose groups it rearranges. */
const priority = 100;
/** Their settings are in Caseline's groups, or change nothing in Caseline. */
const leftOut =
  /^(CamundaPlatform__(HistoryCleanup|Tasklist|CandidateStarter|AsynchronousContinuations)|jobPriorityDefinition|adHocSubProcessImplementation)$/;

/** Puts Caseline's settings into the properties panel, right below the name. */
export function propertiesModule(isCamunda8: boolean, known: () => Known): ModuleDeclaration {
  function register(injector: Injector): void {
    const getGroups = (shape: Shape) => (groups: PanelGroup[]) => {
      const [general, ...others] = groups.filter(({ id }) => !leftOut.test(id));
      // A pool stands for its process.
      const node = shape.businessObject.get<Node | undefined>('processRef') ?? shape.businessObject;
      return [
        general ?? [],
        groupsOf(node, settingsOf(node, known(), isCamunda8), new Entries(injector, shape)),
        others,
      ].flat();
    };
    injector
      .get<{ registerProvider(priority: number, provider: object): void }>('propertiesPanel')
      .registerProvider(priority, { getGroups });
  }
  return { __init__: [Object.assign(register, { $inject: ['injector'] })] };
}

function groupsOf(node: Node, settings: ReturnType<typeof settingsOf>, entries: Entries): PanelGroup[] {
  const groups = Object.entries({
    ...settings,
    'Of no use here': leftOversOf(node, Object.values(settings).flat()),
  }).map(([label, all], index) => ({
    id: `caseline-${label.replaceAll(' ', '-')}`,
    label,
    component: Group,
    shouldOpen: index < 2 || label === 'Of no use here',
    entries: all.filter((setting) => !!setting).map((setting) => entries.of(node, setting)),
  }));
  const lists = is(node, 'bpmn:Process') ? metadataLists.map((list) => listOf(node, list, entries)) : [];
  return [...groups.filter(({ entries }) => entries.length > 0), ...lists];
}

function listOf(process: Node, { label, property, type, fields }: (typeof metadataLists)[number], entries: Entries) {
  const rules = extensionOf(process, 'caseline:Metadata')?.get<Node[]>(property) ?? [];
  const replace = (event: Event, all: Node[]) => {
    event.stopPropagation();
    updateExtension(entries.pen, process, 'caseline:Metadata', { [property]: all });
  };
  return {
    id: `caseline-${property}`,
    label,
    component: ListGroup,
    add: (event: Event) => replace(event, [...rules, entries.pen.create(type, {}, process)]),
    items: rules.map((rule, index) => {
      const own = fields.map((field) =>
        entries.of(rule, { ...field, id: `caseline-${property}-${index}-${field.id}` }),
      );
      const remove = (event: Event) => replace(event, rules.toSpliced(index, 1));
      return {
        id: `caseline-${property}-${index}`,
        label: fields[0]?.read(rule) ?? '',
        entries: own,
        autoFocusEntry: own[0]?.id,
        remove,
      };
    }),
  };
}

const components = { text: TextFieldEntry, flag: CheckboxEntry, choice: SelectEntry };

/** Makes the panel's entries for the shape that is selected. */
class Entries {
  readonly pen: Pen;
  readonly #debounce: unknown;

  constructor(injector: Injector, element: Shape) {
    const factory = injector.get<{ create(type: string, properties: Changes): Node }>('bpmnFactory');
    const commands = injector.get<{ execute(name: string, context: object): void }>('commandStack');
    this.#debounce = injector.get('debounceInput');
    this.pen = {
      create: (type, properties, parent) => Object.assign(factory.create(type, properties), { $parent: parent }),
      update: (...changes) =>
        commands.execute(
          'properties-panel.multi-command-executor',
          changes.map(([moddleElement, properties]) => ({
            cmd: 'element.updateModdleProperties',
            context: { element, moddleElement, properties },
          })),
        ),
    };
  }

  of(node: Node, { id, label, description, kind, options = [], read, write }: Setting) {
    // A value that is not on offer, such as a task type that another project serves, must stay in sight.
    const current = read(node);
    const all =
      typeof current === 'string' && !options.some(([value]) => value === current)
        ? [...options, [current, current]]
        : options;
    return {
      id,
      label,
      description,
      component: components[kind],
      debounce: this.#debounce,
      isEdited: () => !!read(node),
      getValue: () => read(node) ?? '',
      setValue: (value: string | boolean | undefined) => write(this.pen, node, value),
      getOptions: () => all.map(([value, label]) => ({ value, label })),
    };
  }
}
