import { compileSchema } from '../../../engine/dossier/compile-schema.js';
import { describeViolations } from '../../../engine/dossier/schema.js';
import { EXPRESSION_LIMIT_MS, TimeBudget } from '../../../engine/expressions/time-budget.js';
import type { Variables } from '../../../engine/json.js';
import { type Contract, type JsonSchema, Unfit, UnusableContract } from './contract.js';
import { mapChildren, namesIn, reachedFrom } from './definitions.js';

const compileLimitMs = 60_000;

/**
 * In a large contract most schemas lead to most others. The compiler follows refs on the stack, which a chain of 100 can
 * overflow, so only this many of those that refer on are checked, the nearest first.
 */
const mostLinks = 40;

/** Throws `Unfit`. */
export type Check = (value: Variables) => void;

export const requestCheckOf = (contract: Contract, request: JsonSchema): Check =>
  checkOf(contract, request, withLongNumbers);

/** It takes `{ body }`. A field that the service has added since, or a date in another spelling, is no reason to stop a case. */
export const replyCheckOf = (contract: Contract, reply: JsonSchema): Check =>
  checkOf(contract, { properties: { body: reply } }, ({ format: _, ...schema }) => {
    if (schema.additionalProperties === false) delete schema.additionalProperties;
    return withLongNumbers(schema);
  });

/** A whole number that a double cannot hold travels as its digits. */
function withLongNumbers(schema: JsonSchema): JsonSchema {
  const types = [schema.type ?? []].flat();
  if (!types.includes('integer') || types.includes('string')) return schema;
  const { type: _, ...rest } = schema;
  return { ...rest, if: { type: 'string', pattern: '^-?\\d{16,}$' }, else: { type: types } };
}

function checkOf({ definitions }: Contract, root: JsonSchema, adapt: (schema: JsonSchema) => JsonSchema): Check {
  const adapted = (schema: JsonSchema): JsonSchema => adapt(mapChildren(schema, adapted));
  let links = 0;
  function define(name: string): JsonSchema {
    const schema = definitions[name] ?? {};
    return namesIn(schema).length > 0 && ++links > mostLinks ? {} : adapted(schema);
  }
  const whole = { ...adapted(root), definitions: reachedFrom([root], define) };
  const compiled = compileSchema('the contract', JSON.stringify(whole), new TimeBudget(compileLimitMs));
  if ('cause' in compiled) throw new UnusableContract(`Its schemas cannot be used: ${compiled.cause}.`);
  return (value) => {
    const misfit = compiled.schema.judge(value, new TimeBudget(EXPRESSION_LIMIT_MS));
    if (misfit) throw new Unfit(describeViolations(misfit.violations));
  };
}
