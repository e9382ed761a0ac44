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
