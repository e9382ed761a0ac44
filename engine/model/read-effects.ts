import type { FlowNode } from './model.js';
import { DATA_ASSOCIATION_PARTS, readDataAssociations } from './read-data-associations.js';
import { effectsOn, LISTENER_PARTS, readListeners } from './read-listeners.js';
import { MAPPING_PARTS, readInputOutput, readIoMapping } from './read-mappings.js';
import type { Reading } from './reading.js';
import type { XmlElement } from './xml.js';

export const EFFECT_PARTS = [...MAPPING_PARTS, ...DATA_ASSOCIATION_PARTS, ...LISTENER_PARTS];

type Effects = Pick<FlowNode, 'inputs' | 'onStart' | 'onComplete' | 'onInterrupt' | 'keepsResultLocal'>;

/** Puts an element's mappings and execution listeners in the order in which the engine of each dialect runs them. */
export function readEffects(node: FlowNode, xml: XmlElement, reading: Reading): Effects {
  const listeners = readListeners(node, xml, { sort: 'execution', events: ['start', 'end'] }, reading);
  const endIn = (isCamunda8: boolean) =>
    effectsOn(
      'end',
      listeners.filter((each) => each.isCamunda8 === isCamunda8),
    );
  const onStart = effectsOn('start', listeners);
  if (node.type === 'process') {
    return {
      inputs: [],
      onStart,
      onComplete: effectsOn('end', listeners),
      onInterrupt: endIn(false),
      keepsResultLocal: false,
    };
  }
  const associations = readDataAssociations(node.id, xml, reading);
  const camunda7 = readInputOutput(node.id, xml, reading);
  const camunda8 = readIoMapping(node.id, xml, reading);
  return {
    inputs: [...associations.inputs, ...camunda7.inputs, ...camunda8.inputs],
    onStart,
    onComplete: [...endIn(false), ...associations.outputs, ...camunda7.outputs, ...camunda8.outputs, ...endIn(true)],
    onInterrupt: [...endIn(false), ...camunda7.onInterrupt],
    keepsResultLocal: camunda8.outputs.length > 0,
  };
}
