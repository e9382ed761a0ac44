export const BPMN = 'http://www.omg.org/spec/BPMN/20100524/MODEL';

/** The prefix by which the readers know each namespace, whatever the file calls it. */
export const PREFIXES: ReadonlyMap<string, string> = new Map([
  [BPMN, ''],
  ['https://caseline.dev/schema/bpmn', 'caseline:'],
  ['http://camunda.org/schema/1.0/bpmn', 'camunda:'],
  ['http://activiti.org/bpmn', 'camunda:'],
  ['http://operaton.org/schema/1.0/bpmn', 'camunda:'],
  ['http://camunda.org/schema/zeebe/1.0', 'zeebe:'],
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
