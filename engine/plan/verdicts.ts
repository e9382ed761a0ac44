import { StretchFailed } from '../failure.js';
import { isBpmnError } from '../handler-errors.js';
import type { Json } from '../json.js';
import type { Item, Rule } from '../model/plan-rules.js';
import { TokenEnvironment } from '../run/environment.js';
import type { Run } from '../run/run.js';
import type { Token } from '../state.js';
import type { KeptOpenBy, PlanCondition, Unmet } from './plan.types.js';
import type { Judge, Standing } from './standing.js';

// Why things in a plan stand as they do. Here a condition that fails is shown, and counts as not met.

class Observed extends TokenEnvironment {
  readonly missing = new Set<string>();

  override variable(name: string): Json | undefined {
    const value = super.variable(name);
    if (value === undefined) this.missing.add(name);
    return value;
  }
}

/** Empty if the rule holds. */
export function unmetRule(run: Run, rule: Rule | undefined, scope: Token): PlanCondition[] {
  if (!rule) return [];
  const environment = new Observed(run, scope);
  const { missing } = environment;
  const condition = { kind: rule.kind as PlanCondition['kind'], source: rule.source };
  try {
    if (rule.holds(environment)) return [];
    return [{ ...condition, ...(missing.size > 0 && { missing: [...missing] }) }];
  } catch (error) {
    if (error instanceof StretchFailed) return [{ ...condition, failure: error.message }];
    if (isBpmnError(error)) return [{ ...condition, failure: `It threw the BPMN error "${error.code}".` }];
    throw error;
  }
}

export const lenientJudge =
  (run: Run): Judge =>
  (rule, scope) =>
    unmetRule(run, rule, scope).length === 0;

/** For an item of an open phase that is not under way. */
export function whyNotBegun(standing: Standing, item: Item, isLeaving: boolean): Unmet[] {
  const { run, scope, rules, running, ended } = standing;
  if (!standing.hasRunsLeft(item)) {
    const isPassedOver = rules.selection && !ended.has(item.id);
    return isPassedOver ? [{ kind: 'activeElementsCollection', source: rules.selection.source }] : [];
  }
  const { precondition, entryCondition } = item.asItem;
  const unmet = [precondition, entryCondition].flatMap((rule) => unmetRule(run, rule, scope));
  if (unmet.length > 0) return unmet;
  if (standing.isSpent(item)) return [{ kind: 'repetition' }];
  if (isLeaving) return [{ kind: 'closing' }];
  return rules.isSequential && running.size > 0 ? [{ kind: 'ordering' }] : [];
}

export function whyNotClosed(standing: Standing): KeptOpenBy[] {
  const reasons = [...standing.hindrances()].map((hindrance): KeptOpenBy => {
    if (hindrance.kind !== 'exit') return hindrance;
    const { rule } = hindrance;
    // A completion condition may hold, and wait for the next path to end.
    return unmetRule(standing.run, rule, standing.scope)[0] ?? { kind: 'completionCondition', source: rule.source };
  });
  // The instances of a multi-instance are alike.
  return [...new Map(reasons.map((reason) => [JSON.stringify(reason), reason])).values()];
}
