import type { FlowNode } from './model.js';
import { DATA_ASSOCIATION_PARTS, readDataAssociations } from './read-data-associations.js';
import { readInputOutput } from './read-input-output.js';
import { readIoMapping } from './read-io-mapping.js';
import { BEFORE_ALL, effectsOn, LISTENER_PARTS, readListeners } from './read-listeners.js';
import { LOG_PARTS, readLog } from './read-log.js';
import type { Reading } from './reading.js';
import type { XmlElement } from './xml.js';

export const PROCESS_EFFECT_PARTS = [...LISTENER_PARTS, ...LOG_PARTS];
export const EFFECT_PARTS = [
  'camunda:inputOutput',
  'zeebe:ioMapping',
  ...DATA_ASSOCIATION_PARTS,
  ...PROCESS_EFFECT_PARTS,
];

type Effects = Pick<FlowNode, 'inputs' | 'onStart' | 'onComplete' | 'onInterrupt' | 'keepsResultLocal'>;

/** Puts an element's mappings and execution listeners in the order in which the engine of each dialect runs them. */
export function readEffects(node: FlowNode, xml: XmlElement, reading: Reading): Effects {
  const isInstance = node.parent?.type === 'multiInstanceBody';
  const site = { sort: 'execution', events: ['start', 'end'], passedOver: isInstance ? [BEFORE_ALL] : [] } as const;
  const listeners = readListeners(node, xml, site, reading);
  const listeners7 = listeners.filter(({ isCamunda8 }) => !isCamunda8);
  const listeners8 = listeners.filter(({ isCamunda8 }) => isCamunda8);
  const [start7, end7] = [effectsOn('start', listeners7), effectsOn('end', listeners7)];
  const [start8, end8] = [effectsOn('start', listeners8), effectsOn('end', listeners8)];
  const log = readLog(node.id, xml, reading);
  if (node.type === 'process') {
    return {
      inputs: start8,
      onStart: start7,
      onComplete: [...end7, ...end8, ...log],
      onInterrupt: end7,
      keepsResultLocal: false,
    };
  }
  const associations = readDataAssociations(node.id, xml, reading);
  const camunda7 = readInputOutput(node.id, xml, reading);
  const camunda8 = readIoMapping(node.id, xml, reading);
  return {
    inputs: [...associations.inputs, ...camunda7.inputs, ...camunda8.inputs, ...start8],
    onStart: start7,
    onComplete: [...end7, ...associations.outputs, ...camunda7.outputs, ...camunda8.outputs, ...end8, ...log],
    onInterrupt: [...end7, ...camunda7.onInterrupt],
    keepsResultLocal: camunda8.outputs.length > 0,
  };
}
