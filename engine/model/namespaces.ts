export const BPMN = 'http://www.omg.org/spec/BPMN/20100524/MODEL';

/** DMN 1.1 to 1.5. Tools differ on the scheme and on the last slash. */
const DMN =
  /^https?:\/\/www\.omg\.org\/spec\/DMN\/(20151101\/dmn(11)?\.xsd|20(180521|191111|211108|230324|240513)\/MODEL\/?)$/;

export const CAMUNDA_DMN = ['http://camunda.org/schema/1.0/dmn', 'http://operaton.org/schema/1.0/dmn'];

const ZEEBE = 'http://camunda.org/schema/zeebe/1.0';

type Prefixes = ReadonlyMap<string, string>;

/** The prefix by which the readers know each namespace, whatever the file calls it. Undefined if the root's is unknown. */
export function prefixesUnder(root: string): Prefixes | undefined {
  if (root === BPMN) return BPMN_PREFIXES;
  if (!DMN.test(root)) return undefined;
  return new Map([[root, ''], [ZEEBE, 'zeebe:'], ...CAMUNDA_DMN.map((uri) => [uri, 'camunda:'] as const)]);
}

const BPMN_PREFIXES: Prefixes = new Map([
  [BPMN, ''],
  ['https://caseline.dev/schema/bpmn', 'caseline:'],
  ['http://camunda.org/schema/1.0/bpmn', 'camunda:'],
  ['http://activiti.org/bpmn', 'camunda:'],
  ['http://operaton.org/schema/1.0/bpmn', 'camunda:'],
  [ZEEBE, 'zeebe:'],
  // Nothing reads these. They change behaviour, and being known gets them refused instead of ignored.
  ['http://flowable.org/bpmn', 'flowable:'],
]);

/** Namespaces that are known to have no effect on execution. */
export const INERT_NAMESPACES: ReadonlySet<string> = new Set([
  'http://www.w3.org/2000/xmlns/',
  'http://www.w3.org/XML/1998/namespace',
  'http://www.w3.org/2001/XMLSchema-instance',
  'http://www.w3.org/1999/xhtml',
  'http://camunda.org/schema/modeler/1.0',
]);
