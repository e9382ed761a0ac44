import { type Compilation, type Environment, ExpressionError, UnknownVariable } from '../expression.js';
import { callFunction } from '../functions.js';
import { BUILT_IN_FUNCTIONS, BUILT_IN_OBJECTS, isConnectorCall, readName } from '../java/built-ins.js';
import { Call, type Save } from '../java/call.js';
import { printAsJava, toBoolean } from '../java/coercion.js';
import { invoke, isValueMethod } from '../java/invoke.js';
import { property, withProperty } from '../java/property.js';
import { describe, toJson, type Value } from '../java/values.js';
import * as operators from './operators.js';
import type { BinaryOperator, Syntax, SyntaxOf, UnaryOperator } from './syntax.js';

export type Term = (environment: Environment) => Value;

const strict =
  (operator: operators.Operator) =>
  (left: Term, right: Term): Term =>
  (environment) =>
    operator(left(environment), right(environment));

const BINARY: Record<BinaryOperator, (left: Term, right: Term) => Term> = {
  '||': (left, right) => (environment) => toBoolean(left(environment)) || toBoolean(right(environment)),
  '&&': (left, right) => (environment) => toBoolean(left(environment)) && toBoolean(right(environment)),
  '==': strict(operators.equals),
  '!=': strict((left, right) => !operators.equals(left, right)),
  '<': strict(operators.isLess),
  '<=': strict(operators.isAtMost),
  '>': strict((left, right) => operators.isLess(right, left)),
  '>=': strict((left, right) => operators.isAtMost(right, left)),
  '+': strict(operators.add),
  '-': strict(operators.subtract),
  '*': strict(operators.multiply),
  '/': strict(operators.divide),
  '%': strict(operators.remainder),
};

const UNARY: Record<UnaryOperator, (value: Value) => Value> = {
  '-': operators.negate,
  '!': (value) => !toBoolean(value),
  empty: operators.isEmpty,
};

/** Turns syntax into closures, so that evaluating it looks nothing up. */
export function toTerm(syntax: Syntax, compilation: Compilation): Term {
  const term = (part: Syntax) => toTerm(part, compilation);
  switch (syntax.kind) {
    case 'literal':
      return () => syntax.value;
    case 'name':
      return nameTerm(syntax.name, compilation);
    case 'unary': {
      const [operator, operand] = [UNARY[syntax.operator], term(syntax.operand)];
      return (environment) => operator(operand(environment));
    }
    case 'binary':
      return BINARY[syntax.operator](term(syntax.left), term(syntax.right));
    case 'choice': {
      const [test, whenTrue, whenFalse] = [term(syntax.test), term(syntax.whenTrue), term(syntax.whenFalse)];
      return (environment) => (toBoolean(test(environment)) ? whenTrue : whenFalse)(environment);
    }
    case 'property': {
      const [base, key] = [term(syntax.base), term(syntax.key)];
      const readBean = beanPropertyTerm(syntax);
      return (environment) => {
        const ofBean = readBean?.(environment);
        if (ofBean !== undefined) return ofBean;
        const value = base(environment);
        return value === null ? null : readProperty(value, key(environment), syntax, environment);
      };
    }
    case 'method':
      return methodTerm(syntax, compilation);
    case 'function':
      return functionTerm(syntax, compilation);
  }
}

function nameTerm(name: string, { readUnset }: Compilation): Term {
  return (environment) => {
    const value = readName(name, environment);
    if (value !== undefined) return value;
    if (readUnset) return readUnset();
    throw new UnknownVariable(name);
  };
}

/** For what may be `bean.property`. The term gives undefined if the project has no such getter, or a variable hides it. */
function beanPropertyTerm({ base, key }: SyntaxOf<'property'>) {
  if (base.kind !== 'name' || BUILT_IN_OBJECTS.has(base.name)) return undefined;
  if (key.kind !== 'literal' || typeof key.value !== 'string') return undefined;
  const names = [
    `${base.name}.get${key.value.charAt(0).toUpperCase()}${key.value.slice(1)}`,
    `${base.name}.${key.value}`,
  ];
  return (environment: Environment): Value | undefined => {
    const name = names.find((candidate) => environment.functions.has(candidate));
    return name && environment.variable(base.name) === undefined ? callFunction(name, [], environment) : undefined;
  };
}

function readProperty(base: NonNullable<Value>, key: Value, syntax: SyntaxOf<'property'>, environment: Environment) {
  const value = property(base, key, environment);
  if (value !== undefined) return value;
  // A key that was computed may be a variable's value.
  const name = syntax.key.kind === 'literal' ? `property "${printAsJava(key)}"` : 'such property';
  throw new ExpressionError(`${describe(base)} has no ${name}`);
}

function argumentsOf(parameters: Syntax[], compilation: Compilation): (environment: Environment) => Value[] {
  const terms = parameters.map((parameter) => toTerm(parameter, compilation));
  return (environment) => terms.map((term) => term(environment));
}

function functionTerm({ name, parameters }: SyntaxOf<'function'>, compilation: Compilation): Term {
  const values = argumentsOf(parameters, compilation);
  if (BUILT_IN_FUNCTIONS.has(name)) {
    return (environment) =>
      new Call(name, values(environment), environment).on(environment, BUILT_IN_FUNCTIONS) ?? null;
  }
  compilation.functions.add(name);
  return (environment) => callFunction(name, values(environment).map(toJson), environment);
}

function methodTerm({ receiver, name, parameters }: SyntaxOf<'method'>, compilation: Compilation): Term {
  const locate = toPlace(receiver, compilation);
  const values = argumentsOf(parameters, compilation);
  const onValue: Term = (environment) => {
    const { value, save } = locate(environment);
    const call = new Call(name, values(environment), environment, save);
    return environment.budget.meter(() => invoke(value, call));
  };
  if (receiver.kind !== 'name' || BUILT_IN_OBJECTS.has(receiver.name)) return onValue;

  const functionName = `${receiver.name}.${name}`;
  const suitsValue = isValueMethod(name) || isConnectorCall(receiver.name, name);
  if (!suitsValue) compilation.functions.add(functionName);
  return (environment) => {
    const isBean =
      (!suitsValue || environment.functions.has(functionName)) && environment.variable(receiver.name) === undefined;
    return isBean ? callFunction(functionName, values(environment).map(toJson), environment) : onValue(environment);
  };
}

/** A value, and how to replace it if it is a variable or a part of one. So `${votes.add(vote)}` works, as in Java. */
type Place = (environment: Environment) => { value: Value; save?: Save };

function toPlace(syntax: Syntax, compilation: Compilation): Place {
  if (syntax.kind === 'property') {
    const [locateBase, keyTerm] = [toPlace(syntax.base, compilation), toTerm(syntax.key, compilation)];
    const readBean = beanPropertyTerm(syntax);
    return (environment) => {
      const ofBean = readBean?.(environment);
      if (ofBean !== undefined) return { value: ofBean };
      const { value: base, save } = locateBase(environment);
      if (base === null) return { value: null };
      const key = keyTerm(environment);
      const value = readProperty(base, key, syntax, environment);
      return { value, save: save && ((changed) => save(withProperty(base, key, changed))) };
    };
  }
  const term = toTerm(syntax, compilation);
  const name = variableNamedBy(syntax);
  if (name === undefined) return (environment) => ({ value: term(environment) });
  return (environment) => ({ value: term(environment), save: (changed) => environment.set(name, changed) });
}

/** Recognises `x` and `execution.getVariable('x')`. */
function variableNamedBy(syntax: Syntax): string | undefined {
  if (syntax.kind === 'name') return BUILT_IN_OBJECTS.has(syntax.name) ? undefined : syntax.name;
  if (syntax.kind !== 'method' || syntax.name !== 'getVariable') return undefined;
  const [name] = syntax.parameters;
  const isOnScope =
    syntax.receiver.kind === 'name' &&
    (BUILT_IN_OBJECTS.has(syntax.receiver.name) || isConnectorCall(syntax.receiver.name, syntax.name));
  return isOnScope && name?.kind === 'literal' && typeof name.value === 'string' ? name.value : undefined;
}
