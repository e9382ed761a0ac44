import type { Flow, FlowNode } from './model.js';

/** These nodes, and those from which a token can come to one of them without passing the barrier. */
function walkBack(from: readonly FlowNode[], barrier?: FlowNode): FlowNode[] {
  const nodes = new Set(from.filter((node) => node !== barrier));
  for (const { incoming, attachedTo } of nodes) {
    for (const { source } of incoming) if (source !== barrier) nodes.add(source);
    if (attachedTo) nodes.add(attachedTo);
  }
  return [...nodes];
}

/** The keys of the nodes from which a token can come to one of these flows into a join, without passing the join. */
export function upstreamOf(join: FlowNode, flows: readonly Flow[]): Set<string> {
  const sources = flows.map(({ source }) => source);
  return new Set(walkBack(sources, join).map(({ key }) => key));
}

const inReach = new WeakMap<FlowNode, Map<FlowNode, Flow[]>>();

/** The flows into a join that a token at this node can come to, without passing the join. Each is searched once. */
export function flowsInReach(from: FlowNode, join: FlowNode): Flow[] {
  const byNode = inReach.get(join) ?? new Map<FlowNode, Flow[]>();
  const known = byNode.get(from);
  if (known) return known;
  const flows: Flow[] = [];
  const nodes = new Set([from]);
  for (const { outgoing, catchers } of nodes) {
    for (const flow of outgoing) {
      if (flow.target.key === join.key) flows.push(flow);
      else nodes.add(flow.target);
    }
    for (const catcher of catchers) if (catcher.attachedTo) nodes.add(catcher);
  }
  inReach.set(join, byNode.set(from, flows));
  return flows;
}

const leadingTo = new WeakMap<FlowNode, FlowNode[]>();

/** The items of an ad-hoc subprocess from which a token can come to this node, or the node itself if it is one. */
export function itemsLeadingTo(node: FlowNode): FlowNode[] {
  const items = leadingTo.get(node) ?? walkBack([node]).filter(({ asItem }) => asItem);
  leadingTo.set(node, items);
  return items;
}
