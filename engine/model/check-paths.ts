import type { Failure } from '../contract.js';
import type { Element } from '../elements/index.js';
import type { Findings } from './findings.js';
import type { Flow, FlowNode } from './model.js';
import { upstreamOf } from './paths.js';

/** Following every flow into every join takes quadratic time, so a huge model gets only part of this advice. */
const MAX_NODES_VISITED = 1_000_000;

/** Warns of elements that no token reaches, and of parallel joins that would wait for ever. */
export function checkPaths(elements: readonly Element[], findings: Findings): void {
  const reached = reachedIn(elements);
  const byKey = new Map(elements.map((element) => [element.key, element]));
  let visited = 0;
  for (const element of elements) {
    const isOrphan = !reached.has(element) && element.incoming.length === 0 && !element.attachedTo;
    if (isOrphan && !isAdded(element)) findings.warn(element.id, neverReached(element));
    if (element.type !== 'parallelGateway' || element.incoming.length < 2 || !reached.has(element)) continue;

    const dead = element.incoming.find(({ source }) => !reached.has(source));
    if (dead) findings.warn(element.id, neverFires(element, `no token can come by flow "${dead.id}"`));
    visited += element.incoming.length ** 2 * elements.length;
    if (dead || visited > MAX_NODES_VISITED) continue;
    const [one, other] = alternativesInto(element, byKey) ?? [];
    if (one && other)
      findings.warn(element.id, neverFires(element, `flows "${one.id}" and "${other.id}" are alternatives`));
  }
}

/** What the engine or an event sets going, without a flow. */
const isAdded = ({ type, isHidden, isEventSubprocess, isForCompensation, parent }: FlowNode): boolean =>
  ['process', 'startEvent', 'boundaryEvent', 'milestone'].includes(type) ||
  !!(isHidden || isEventSubprocess || isForCompensation) ||
  parent?.type === 'multiInstanceBody';

function reachedIn(elements: readonly FlowNode[]): Set<FlowNode> {
  const reached = new Set(elements.filter(({ type, asItem }) => type === 'startEvent' || asItem));
  for (const { outgoing, catchers } of reached) {
    for (const { target } of outgoing) reached.add(target);
    for (const catcher of catchers) reached.add(catcher);
  }
  return reached;
}

/** Two flows into a join that no element before it can give a token each. */
function alternativesInto(join: FlowNode, byKey: ReadonlyMap<string, FlowNode>): [Flow, Flow] | undefined {
  const upstream = new Map(join.incoming.map((flow) => [flow, upstreamOf(join, [flow])]));
  const leadsTo = (branch: Flow | FlowNode, flow: Flow) =>
    branch === flow || !!upstream.get(flow)?.has('target' in branch ? branch.target.key : branch.key);
  const forks = [...upstreamOf(join, join.incoming)].map((key) => branchesOf(byKey.get(key) as FlowNode));
  // An ad-hoc subprocess starts its items side by side.
  forks.push([...(join.parent?.asPhase?.items ?? [])]);
  const canFillBoth = (one: Flow, other: Flow) =>
    forks.some((branches) => {
      const [left, right] = [one, other].map((flow) => branches.filter((branch) => leadsTo(branch, flow)));
      return left?.length && right?.length && new Set([...left, ...right]).size > 1;
    });
  for (const [index, one] of join.incoming.entries()) {
    const other = join.incoming.slice(index + 1).find((flow) => !canFillBoth(one, flow));
    if (other) return [one, other];
  }
  return undefined;
}

/** The ways out of a node that can be taken together. */
function branchesOf({ type, outgoing, catchers }: FlowNode): (Flow | FlowNode)[] {
  if (type === 'exclusiveGateway' || type === 'eventBasedGateway') return [];
  const alongside = catchers.filter(({ interrupts }) => !interrupts);
  return alongside.length > 0 ? [...outgoing, ...catchers] : outgoing;
}

const neverReached = ({ id }: FlowNode): Failure => ({
  code: 'NEVER_REACHED',
  message: `No flow leads to "${id}", so it never runs.`,
  fix: 'Connect it, or remove it.',
});

const neverFires = ({ id }: FlowNode, cause: string): Failure => ({
  code: 'JOIN_NEVER_FIRES',
  message: `Parallel gateway "${id}" waits for a token on each incoming flow, but ${cause}. A case would wait there for ever.`,
  fix: 'Merge alternatives with an exclusive or an inclusive gateway.',
});
