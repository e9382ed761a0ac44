import type { FlowNode } from './model.js';

/** A node with no flows, save points, mappings or listeners. */
export const bareNode = <Type extends string>(
  type: Type,
  { id, name }: Pick<FlowNode, 'id' | 'name'>,
  parent: FlowNode | undefined,
  keySuffix?: string,
): FlowNode<Type> => ({
  type,
  id,
  // No id has a space.
  key: keySuffix ? `${id} ${keySuffix}` : id,
  name,
  parent,
  incoming: [],
  outgoing: [],
  catchers: [],
  before: undefined,
  after: undefined,
  retry: undefined,
  isBulk: false,
  inputs: [],
  onStart: [],
  onComplete: [],
  onInterrupt: [],
  keepsResultLocal: false,
});

/** The id of the element that a key belongs to. */
export const idInKey = (key: string): string => key.replace(/ .*/, '');

/** What stands for the element in its scope: its multi-instance body, if it has one. */
export const outerOf = (node: FlowNode): FlowNode => (node.parent?.type === 'multiInstanceBody' ? node.parent : node);

/** From the inside out. */
export const scopesAround = ({ parent }: FlowNode): FlowNode[] => (parent ? [parent, ...scopesAround(parent)] : []);

export const isJoin = ({ type, incoming }: FlowNode): boolean =>
  (type === 'parallelGateway' || type === 'inclusiveGateway') && incoming.length > 1;
