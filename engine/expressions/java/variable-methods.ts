import { ownValue } from '../../json-values.js';
import { copyJson } from '../data.js';
import type { Environment } from '../expression.js';
import type { Method } from './call.js';
import { sortedKeys, toText } from './coercion.js';

/** Wraps a method that Java declares `void`. */
export const action =
  <Self>(act: (...parameters: Parameters<Method<Self>>) => void): Method<Self> =>
  (self, call) => {
    act(self, call);
    return null;
  };

const setAll = (setter: 'set' | 'setLocal') =>
  action<Environment>((environment, call) => {
    for (const [name, value] of Object.entries(call.map(0))) environment[setter](name, copyJson(value));
  });

/** Camunda's `VariableScope`, which both `execution` and `task` are. */
export const VARIABLE_METHODS: Record<string, Method<Environment>> = {
  getVariable: (environment, call) => environment.variable(call.text(0)) ?? null,
  getVariableLocal: (environment, call) => ownValue(environment.localVariables(), call.text(0)) ?? null,
  getVariableTyped(environment, call) {
    const value = environment.variable(call.text(0));
    return value === undefined ? null : { value };
  },
  getVariables: (environment) => ({ ...environment.variables() }),
  getVariablesLocal: (environment) => ({ ...environment.localVariables() }),
  getVariableNames: (environment) => sortedKeys(environment.variables()),
  getVariableNamesLocal: (environment) => sortedKeys(environment.localVariables()),
  hasVariable: (environment, call) => environment.variable(call.text(0)) !== undefined,
  hasVariableLocal: (environment, call) => Object.hasOwn(environment.localVariables(), call.text(0)),
  hasVariables: (environment) => Object.keys(environment.variables()).length > 0,
  hasVariablesLocal: (environment) => Object.keys(environment.localVariables()).length > 0,

  setVariable: action((environment, call) => environment.set(call.text(0), call.copy(1))),
  setVariableLocal: action((environment, call) => environment.setLocal(call.text(0), call.copy(1))),
  setVariables: setAll('set'),
  setVariablesLocal: setAll('setLocal'),
  removeVariable: action((environment, call) => environment.remove(call.text(0))),
  removeVariableLocal: action((environment, call) => {
    if (Object.hasOwn(environment.localVariables(), call.text(0))) environment.remove(call.text(0));
  }),
  removeVariables: action((environment, call) => {
    for (const name of call.list(0)) environment.remove(toText(name));
  }),
};
