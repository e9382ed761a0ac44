import type { Failure } from '../contract.js';
import type { Expression } from '../expressions/expression.js';
import { parseBeanCall } from '../expressions/juel/bean-call.js';
import { compileJuel } from '../expressions/juel/compile.js';
import type { Variables } from '../json.js';
import { callHandler } from '../run/calls.js';
import type { TokenEnvironment } from '../run/environment.js';
import { checkValue } from '../run/limits.js';
import type { FlowNode } from './model.js';
import { compileScript, type Script, standInName } from './read-code.js';
import { type Handler, readHandler } from './read-handler.js';
import type { Reading } from './reading.js';
import { compile, guarded, refusedSetting, type SettingAt, withCompilation } from './setting.js';
import { attribute, childNamed, childrenNamed, textOf, type XmlElement } from './xml.js';

/** What a task or a listener does within its stretch. It gives the variables to set. */
export type Work = (environment: TokenEnvironment) => Variables;

/** The task or listener that is being read. */
export interface Job {
  readonly node: FlowNode;
  /** Where the handler's pool, lock and time limit are written. */
  readonly xml: XmlElement;
  /** Tells it from the element's other jobs. For the element's own work, just its id. */
  readonly path: string[];
  readonly setting: string;
  readonly resultVariable?: string;
  /** What holds its `camunda:field`s. */
  readonly binding: XmlElement;
}

/** Calls one of the project's handlers. */
export function readCall(job: Job, handler: Handler, reading: Reading, parameters: Expression[] = []): Work {
  const { node, xml, path, resultVariable } = job;
  const spec = readHandler(node, xml, { ...handler, inline: true, resultVariable }, reading);
  const fields = readFields(job, reading);
  const [id = '', ...rest] = path;
  return guarded(placeOf(job), (environment: TokenEnvironment) =>
    callHandler(environment, {
      callId: [environment.run.callNameOf(environment.token, id), ...rest].join('.'),
      spec: spec(environment),
      arguments: parameters.map((parameter) => parameter(environment)),
      fields: Object.fromEntries(fields.map(({ name, value }) => [name, value(environment)])),
    }),
  );
}

/** Camunda 7's `class`, `delegateExpression` or `expression`. A task writes them with a prefix, and a listener without. */
export function readJavaWork(job: Job, prefix: string, reading: Reading): Work | undefined {
  const [taskType, delegate, expression] = ['class', 'delegateExpression', 'expression'].map((name) =>
    attribute(job.binding, prefix + name),
  );
  if (taskType) return readCall(job, { taskType }, reading);
  if (delegate) return readDelegate(job, delegate, reading);
  return expression === undefined ? undefined : readExpressionWork(job, expression, reading);
}

/** As in Camunda 7, a script's null result sets no variable. */
export function readScriptWork(job: Job, script: Script, reading: Reading): Work {
  const compiled = compileScript(placeOf(job), script, reading);
  if (!compiled) return readCall(job, { taskType: standInName(script, reading, ...job.path) }, reading);
  const work = evaluating(job, compiled);
  return (environment) => Object.fromEntries(Object.entries(work(environment)).filter(([, value]) => value !== null));
}

export function evaluating(job: Job, expression: Expression): Work {
  const { resultVariable } = job;
  return guarded(placeOf(job), (environment: TokenEnvironment) => {
    const value = expression(environment);
    if (!resultVariable) return {};
    checkValue(resultVariable, value, environment.run.context.limits);
    return { [resultVariable]: value };
  });
}

export const placeOf = ({ node: { id }, setting }: Job): SettingAt => ({ id, setting });

function readDelegate(job: Job, source: string, reading: Reading): Work {
  const bean = withCompilation(placeOf(job), reading, (compilation) => parseBeanCall(source, compilation));
  if (bean) return readCall(job, { taskType: bean.name }, reading, bean.arguments);
  reading.findings.error(job.node.id, notABean(placeOf(job)));
  return refusedSetting;
}

/** A lone call of a bean's method is a handler. Anything else is evaluated, and may call the project's functions. */
function readExpressionWork(job: Job, source: string, reading: Reading): Work {
  const place = placeOf(job);
  const evaluate = () => evaluating(job, compile(place, source, compileJuel, reading));
  const bean = withCompilation(place, reading, (compilation) => parseBeanCall(source, compilation));
  if (!bean?.isCall) return evaluate();
  const call = readCall(job, { taskType: bean.name, isUncertain: bean.isBuiltInMethod }, reading, bean.arguments);
  if (!bean.isBuiltInMethod) return call;
  // Only the case can tell whether `orders.size()` means a variable or a bean.
  const [receiver = ''] = bean.name.split('.');
  const evaluated = evaluate();
  return (environment) => (environment.variable(receiver) === undefined ? call : evaluated)(environment);
}

function readFields({ node: { id }, binding }: Job, reading: Reading): { name: string; value: Expression }[] {
  return childrenNamed(binding, 'camunda:field').map((field) => {
    const name = attribute(field, 'name') ?? '';
    const source = attribute(field, 'expression') ?? textOf(field, 'camunda:expression');
    const text = field.attributes.get('stringValue') ?? childNamed(field, 'camunda:string')?.text.trim() ?? null;
    return {
      name,
      value: source ? compile({ id, setting: `field ${name}` }, source, compileJuel, reading) : () => text,
    };
  });
}

const notABean = ({ id, setting }: SettingAt): Failure => ({
  code: 'INVALID_SETTING',
  message: `The delegateExpression in the ${setting} of "${id}" does not name one bean.`,
  fix: 'Write it like "${billing}", and do the work in the handler of that name.',
});
