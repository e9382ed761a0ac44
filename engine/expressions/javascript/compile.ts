import type { Compilation, Expression } from '../expression.js';
import { findBeanCalls } from './bean-calls.js';
import type { Sandbox } from './sandbox.js';

let loading: Promise<void> | undefined;
let loaded: Sandbox | undefined;

/** Await it before `compileJavaScript`. A project without scripts never pays for the sandbox. */
export function loadSandbox(): Promise<void> {
  loading ??= import('./sandbox.js').then(async ({ Sandbox }) => {
    loaded = await Sandbox.load();
  });
  return loading;
}

/** The script's value is that of its last statement. */
export function compileJavaScript(source: string, { budget, functions }: Compilation): Expression {
  const sandbox = loaded;
  if (!sandbox) throw new Error('Await loadSandbox() before compiling JavaScript.');
  sandbox.checkSyntax(source, budget);
  const beanCalls = budget.spend(() => findBeanCalls(source));
  for (const name of beanCalls) functions.add(name);
  return (environment) => sandbox.run(source, beanCalls, environment);
}
