import type { Flow, FlowNode } from './model.js';

/** The keys of the nodes from which a token can come to one of these flows into a join, without passing the join. */
export function upstreamOf(join: FlowNode, flows: readonly Flow[]): Set<string> {
  const nodes = new Set(flows.map(({ source }) => source));
  nodes.delete(join);
  for (const { incoming, attachedTo } of nodes) {
    for (const { source } of incoming) if (source !== join) nodes.add(source);
    if (attachedTo) nodes.add(attachedTo);
  }
  return new Set([...nodes].map(({ key }) => key));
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
  const known = leadingTo.get(node);
  if (known) return known;
  const nodes = new Set([node]);
  for (const { incoming, attachedTo } of nodes) {
    for (const { source } of incoming) nodes.add(source);
    if (attachedTo) nodes.add(attachedTo);
  }
  const items = [...nodes].filter(({ asItem }) => asItem);
  leadingTo.set(node, items);
  return items;
}
