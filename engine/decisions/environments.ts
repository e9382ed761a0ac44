import type { StepContext } from '../contract.js';
import { type Environment, ExpressionError } from '../expressions/expression.js';
import { overridden } from '../expressions/overridden.js';
import { EXPRESSION_LIMIT_MS, TimeBudget } from '../expressions/time-budget.js';
import type { Variables } from '../json.js';
import { ownValue } from '../json-values.js';
import { drawFrom } from '../run/environment.js';

function refuseChange(): never {
  throw new ExpressionError('it tried to change a variable, which a decision cannot do');
}

const READ_ONLY = { task: undefined, set: refuseChange, setLocal: refuseChange, remove: refuseChange };

/** What JUEL finds inside a decision. */
export const environmentWith = (variable: Environment['variable'], outer: Environment): Environment =>
  overridden(outer, { variable, ...READ_ONLY });

/** For a decision that is evaluated by itself, in no case. */
export function environmentOfNoCase(
  variables: Variables,
  { now, timeZone, functions }: Pick<StepContext, 'now' | 'timeZone' | 'functions'>,
): Environment {
  const nowhere = { businessKey: null, elementName: null, eventName: null, flowId: null };
  let draws = 0;
  return {
    ...{ now, timeZone, functions, ...READ_ONLY },
    budget: new TimeBudget(EXPRESSION_LIMIT_MS),
    site: { caseId: '', processId: '', elementId: '', tokenId: 0, ...nowhere },
    variable: (name) => ownValue(variables, name),
    variables: () => variables,
    localVariables: () => variables,
    random: () => drawFrom(`${draws++}`),
  };
}
