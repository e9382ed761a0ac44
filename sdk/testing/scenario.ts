import Type, { type Static } from 'typebox';
import type { Variables } from '../../engine/json.js';
import type { TestCase } from './test-case.js';
import type { TestProject } from './test-project.js';

const exactly = { additionalProperties: false };
const Text = Type.Optional(Type.String());
const Data = Type.Optional(Type.Unsafe<Variables>(Type.Object({})));
const Ids = Type.Optional(Type.Array(Type.String()));
const Flag = Type.Optional(Type.Literal(true));

const actions = {
  ...{ start: Text, complete: Text, throwError: Text, fail: Text, escalate: Text },
  ...{ message: Text, signal: Text, set: Data, advance: Text, retry: Flag, cancel: Flag },
};

const Expect = Type.Object(
  {
    status: Type.Optional(Type.Enum(['active', 'completed', 'cancelled'])),
    open: Ids,
    dossier: Data,
    incidents: Ids,
    passed: Type.Optional(Type.Record(Type.String(), Type.Integer({ minimum: 0 }))),
  },
  exactly,
);

const Step = Type.Object(
  {
    ...actions,
    code: Text,
    dossier: Data,
    payload: Data,
    businessKey: Text,
    comment: Text,
    expect: Type.Optional(Expect),
  },
  exactly,
);
type Step = Static<typeof Step>;

export const Scenario = Type.Object(
  {
    models: Type.Array(Type.String(), { minItems: 1 }),
    now: Text,
    timeZone: Text,
    comment: Text,
    steps: Type.Array(Step, { minItems: 1 }),
  },
  exactly,
);
export type Scenario = Static<typeof Scenario>;

/** Throws at the first step that fails, and names it. */
export async function runSteps(project: TestProject, steps: Step[]): Promise<void> {
  let subject: TestCase | undefined;
  for (const [index, step] of steps.entries()) {
    const action = actionOf(step);
    try {
      subject = subject ? await act(subject, step) : await begin(project, step);
      if (step.expect) subject.expect(step.expect);
    } catch (cause) {
      throw new Error(`Step ${index + 1}${action && ` (${action})`}: ${(cause as Error).message}`, { cause });
    }
  }
}

const actionsIn = (step: Step) => Object.entries(step).filter(([key]) => Object.hasOwn(actions, key));

const actionOf = (step: Step): string =>
  actionsIn(step)
    .map(([key, value]) => (typeof value === 'string' ? `${key} ${value}` : key))
    .join(', ');

/** `message` is also the text of an error or a failure. */
function checkOneAction(step: Step): void {
  const isText = step.message !== undefined && (step.throwError ?? step.fail) !== undefined;
  if (actionsIn(step).length > (isText ? 2 : 1)) throw new Error('A step has one action. Give each a step of its own.');
}

function begin(project: TestProject, step: Step): Promise<TestCase> {
  checkOneAction(step);
  const { start, message, signal, businessKey } = step;
  const data = { ...step.dossier, ...step.payload };
  if (start !== undefined) return project.start(start, data, { businessKey });
  if (message !== undefined) return project.startByMessage(message, data, { businessKey });
  if (signal !== undefined) return project.startBySignal(signal, data, { businessKey });
  throw new Error('The first step must start the case, with "start", "message" or "signal".');
}

async function act(subject: TestCase, step: Step): Promise<TestCase> {
  checkOneAction(step);
  const { message } = step;
  const data = { ...step.dossier, ...step.payload };
  if (step.start !== undefined) throw new Error('A scenario has one case, and it has started already.');
  if (step.complete !== undefined) return subject.complete(step.complete, data);
  if (step.throwError !== undefined) return subject.throwError(step.throwError, codeOf(step), data, message);
  if (step.escalate !== undefined) return subject.escalate(step.escalate, codeOf(step), data);
  if (step.fail !== undefined) return subject.fail(step.fail, message);
  if (message !== undefined) return subject.message(message, data);
  if (step.signal !== undefined) return subject.signal(step.signal, data);
  if (step.set !== undefined) return subject.set(step.set);
  if (step.advance !== undefined) return subject.advance(step.advance);
  if (step.retry) return subject.retry();
  return step.cancel ? subject.cancel() : subject;
}

function codeOf({ code }: Step): string {
  if (code === undefined) throw new Error('It needs a "code".');
  return code;
}
