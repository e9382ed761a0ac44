import type { Findings } from '../model/findings.js';
import type { DecisionNode } from './evaluation.js';

/** Lets the evaluation recurse. */
const MAX_DEPTH = 100;

/** Refuses decisions that require themselves, and chains that are too long. */
export function checkRequirements(nodes: Iterable<DecisionNode>, findings: Findings): void {
  const depths = new Map<DecisionNode, number>();

  /** Undefined once a fault is reported. */
  function depthOf(node: DecisionNode, path: DecisionNode[]): number | undefined {
    if (path.includes(node)) {
      const circle = [...path.slice(path.indexOf(node)), node].map(({ id }) => `"${id}"`).join(' requires ');
      findings.error(node.id, {
        code: 'CIRCULAR_REQUIREMENT',
        message: `Decisions require each other in a circle: ${circle}.`,
        fix: 'Remove one of these requirements.',
      });
      return undefined;
    }
    let depth = depths.get(node) ?? 1;
    if (path.length + depth > MAX_DEPTH) {
      const { id } = path[0] ?? node;
      findings.error(id, {
        code: 'REQUIREMENTS_TOO_DEEP',
        message: `"${id}" ends a chain of more than ${MAX_DEPTH} decisions.`,
        fix: 'Split the chain over several business rule tasks.',
      });
      return undefined;
    }
    for (const required of depths.has(node) ? [] : node.decisions) {
      const below = depthOf(required, [...path, node]);
      if (below === undefined) return undefined;
      depth = Math.max(depth, below + 1);
    }
    depths.set(node, depth);
    return depth;
  }

  for (const node of nodes) if (depthOf(node, []) === undefined) return;
}
