import type { Flow, FlowNode } from '../model/model.js';
import { isJoin } from '../model/nodes.js';
import { flowsInReach } from '../model/paths.js';
import type { Run } from '../run/run.js';
import { isOnPath, type Token } from '../state.js';

export interface StarvedJoin {
  readonly join: FlowNode;
  readonly missing: readonly Flow[];
}

export const isArriving = ({ phase }: Token): boolean =>
  phase === 'entering' || phase === 'working' || phase === 'join';

/** The parallel joins that a token has come to or can come to, and that have a flow which none can. */
export function starvedJoins(run: Run): StarvedJoin[] {
  return run.tokens.all.flatMap((scope) => {
    const { key, starts, type } = run.elementOf(scope);
    // In an ad-hoc subprocess, an item may yet begin.
    if (scope.phase !== 'children' || !starts || type === 'adHocSubProcess') return [];
    return [...run.modelOf(scope).elements.values()]
      .filter((join) => join.type === 'parallelGateway' && isJoin(join) && join.parent?.key === key)
      .flatMap((join) => {
        const paths = run.tokens.childrenOf(scope).filter(isOnPath);
        const fed = new Set(paths.flatMap((path) => flowsFedBy(run, path, join)));
        const missing = join.incoming.filter(({ id }) => !fed.has(id));
        return fed.size > 0 && missing.length > 0 ? [{ join, missing }] : [];
      });
  });
}

function flowsFedBy(run: Run, path: Token, join: FlowNode): (string | undefined)[] {
  if (path.elementKey === join.key && isArriving(path)) return [path.flowId];
  return flowsInReach(run.elementOf(path), join).map(({ id }) => id);
}
