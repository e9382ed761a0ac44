import type { Failure, ProcessRef } from '../contract.js';
import { checkParts } from './check-parts.js';
import type { FlowNode } from './model.js';
import { dataItemsOf } from './read-data-associations.js';
import { bindingParts, readReference } from './read-reference.js';
import { readTransfers, type Transfer } from './read-transfers.js';
import type { Reading } from './reading.js';
import { isExpression, readSetting, refusedSetting, type Setting } from './setting.js';
import { KEY, optional } from './setting-types.js';
import { attribute, childNamed, childrenNamed, isFalse, type XmlElement } from './xml.js';

const PREFIX = 'camunda:calledElement';

export const CALL_PARTS = [
  '@calledElement',
  ...bindingParts(PREFIX),
  ...['camunda:in', 'camunda:out', 'zeebe:calledElement'],
];

const ZEEBE_PARTS = [
  'processId',
  'bindingType',
  'versionTag',
  'propagateAllParentVariables',
  'propagateAllChildVariables',
];

/** What a call activity calls, and which variables go each way. */
export interface Callee {
  readonly process: Setting<ProcessRef>;
  readonly isCamunda8: boolean;
  readonly businessKey: Setting<string | null> | undefined;
  readonly given: readonly Transfer[];
  readonly returned: readonly Transfer[];
}

const ALL: Transfer = { isLocal: false, values: (from) => from.variables() };
const OWN: Transfer = { isLocal: false, values: ({ run, token }) => run.data.ownedBy(token) };

const named = (name: string): Transfer => ({
  isLocal: false,
  values: (from) => ({ [name]: from.variable(name) ?? null }),
});

export function readCallee(node: FlowNode, xml: XmlElement, reading: Reading): Callee {
  const { id } = node;
  const zeebe = childNamed(xml, 'zeebe:calledElement');
  if (zeebe)
    checkParts(
      id,
      zeebe,
      ZEEBE_PARTS.map((name) => `@${name}`),
      reading.findings,
    );
  const propagates = (side: string) => !isFalse(attribute(zeebe, `propagateAll${side}Variables`));
  const [key] = childrenNamed(xml, 'camunda:in').flatMap((each) => attribute(each, 'businessKey') ?? []);
  return {
    process: readProcessRef(id, xml, zeebe, reading),
    isCamunda8: zeebe !== undefined,
    businessKey: key ? readSetting({ id, setting: 'businessKey' }, key, optional(KEY), reading) : undefined,
    given: [
      ...(zeebe ? [propagates('Parent') ? ALL : OWN] : []),
      ...dataItemsOf(xml, 'dataInput').map(named),
      ...readTransfers(id, xml, 'in', reading),
    ],
    returned: [
      // Camunda 8's output mappings pick from all the variables of the process, which stay local to the activity.
      ...(zeebe && (propagates('Child') || node.keepsResultLocal) ? [ALL] : []),
      ...dataItemsOf(xml, 'dataOutput').map((name) => ({ ...named(name), isLocal: true })),
      ...readTransfers(id, xml, 'out', reading),
    ],
  };
}

function readProcessRef(
  id: string,
  xml: XmlElement,
  zeebe: XmlElement | undefined,
  reading: Reading,
): Setting<ProcessRef> {
  const written = attribute(zeebe, 'processId') ?? attribute(xml, 'calledElement');
  if (!written) {
    reading.findings.error(id, nothingCalled(id));
    return refusedSetting;
  }
  // BPMN's own form may have a namespace prefix.
  const source = isExpression(written) ? written : (written.split(':').at(-1) as string);
  return readReference(id, { kind: 'process', source, xml, prefix: PREFIX, zeebe }, reading);
}

const nothingCalled = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `Call activity "${id}" does not say which process it calls.`,
  fix: 'Give it the id of a process as its calledElement.',
});
