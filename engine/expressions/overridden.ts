import type { Environment } from './expression.js';

/** An environment that leaves all but these parts to the outer one. Spreading that would lose its methods. */
export function overridden(outer: Environment, parts: Partial<Environment>): Environment {
  const { now, timeZone, budget, functions, site, task } = outer;
  return {
    ...{ now, timeZone, budget, functions, site, task },
    variable: (name) => outer.variable(name),
    variables: () => outer.variables(),
    localVariables: () => outer.localVariables(),
    set: (name, value) => outer.set(name, value),
    setLocal: (name, value) => outer.setLocal(name, value),
    remove: (name) => outer.remove(name),
    random: () => outer.random(),
    ...parts,
  };
}
