import type { Variables } from '../../engine/json.js';
import { ACTIONS, type Step } from './scenario-shape.js';
import type { TestCase } from './test-case.js';
import type { Expectation } from './test-case.types.js';
import type { TestProject } from './test-project.types.js';

/** What a step may have beside its action, `expect` and `comment`. Anything else would be dropped in silence. */
const COMPANIONS: Partial<Record<string, string[]>> = {
  start: ['dossier', 'businessKey'],
  complete: ['dossier'],
  throwError: ['code', 'dossier', 'message'],
  escalate: ['code', 'dossier'],
  fail: ['message'],
  set: ['remove'],
  retry: ['dossier', 'remove'],
  addTask: ['phase', 'required'],
  message: ['payload', 'dossier', 'businessKey', 'correlationKey'],
  signal: ['payload', 'dossier', 'businessKey'],
};

/** Throws at the first step that fails, and names it. */
export async function runSteps(project: TestProject, steps: Step[]): Promise<TestCase> {
  let subject: TestCase | undefined;
  for (const [index, step] of steps.entries()) {
    try {
      checkKeys(step);
      subject = subject ? await act(subject, step) : await begin(project, step);
      if (step.expect) subject.expect(step.expect as Expectation);
    } catch (cause) {
      throw new Error(`Step ${index + 1}${labelOf(step)}: ${(cause as Error).message}`, { cause });
    }
  }
  return subject as TestCase;
}

const actionOf = (step: Step) => ACTIONS.find((action) => step[action] !== undefined);

function labelOf(step: Step): string {
  const action = actionOf(step);
  if (!action) return '';
  return typeof step[action] === 'string' ? ` (${action} ${step[action]})` : ` (${action})`;
}

function checkKeys(step: Step): void {
  const action = actionOf(step);
  const allowed = [action, 'expect', 'comment', ...(COMPANIONS[action ?? ''] ?? [])];
  const stray = Object.keys(step).find((key) => !allowed.includes(key));
  if (stray === undefined) return;
  if (!action) throw new Error(`"${stray}" needs an action beside it, one of: ${ACTIONS.join(', ')}.`);
  const isAction = ACTIONS.some((each) => each === stray);
  throw new Error(`"${stray}" does not go with "${action}". ${isAction ? 'Give it a step of its own' : 'Remove it'}.`);
}

function begin(project: TestProject, step: Step): Promise<TestCase> {
  const { start, message, signal, businessKey = step.correlationKey } = step;
  const data = { ...step.dossier, ...step.payload } as Variables;
  if (start !== undefined) return project.start(start, data, { businessKey });
  if (message !== undefined) return project.startByMessage(message, data, { businessKey });
  if (signal !== undefined) return project.startBySignal(signal, data, { businessKey });
  throw new Error('The first step must start the case, with "start", "message" or "signal".');
}

async function act(subject: TestCase, step: Step): Promise<TestCase> {
  const { message } = step;
  const data = { ...step.dossier, ...step.payload } as Variables;
  if (step.start !== undefined) throw new Error('A scenario has one case, and it has started already.');
  if (step.businessKey !== undefined) throw new Error('Only the first step can give a "businessKey".');
  if (step.complete !== undefined) return subject.complete(step.complete, data);
  if (step.throwError !== undefined) return subject.throwError(step.throwError, codeOf(step), data, message);
  if (step.escalate !== undefined) return subject.escalate(step.escalate, codeOf(step), data);
  if (step.fail !== undefined) return subject.fail(step.fail, message);
  if (message !== undefined) return subject.message(message, data, step.correlationKey);
  if (step.signal !== undefined) return subject.signal(step.signal, data);
  if (step.set !== undefined) return subject.set(step.set as Variables, step.remove);
  if (step.addTask !== undefined) return subject.addTask(step.addTask, step);
  if (step.advance !== undefined) return subject.advance(step.advance);
  if (step.retry) return subject.retry(data, step.remove);
  return step.cancel ? subject.cancel() : subject;
}

function codeOf({ code }: Step): string {
  if (code === undefined) throw new Error('It needs a "code".');
  return code;
}
