import type { Failure, NewTask } from '../contract.js';
import { ONE_OFF_ID, type OneOffTask } from '../elements/one-off-task.js';
import { discard } from '../run/cancel.js';
import type { Run } from '../run/run.js';
import { ROOT_ID, type Token } from '../state.js';
import { isWatching, reviewPhasesAround, watch } from './watch.js';

/** Every transaction on a case reads all its open tasks. */
const MAX_OPEN = 100;

/** Moves nothing else, so it needs no lock. */
export function addTask(run: Run, { name, spec, isRequired, phase }: NewTask): Failure | undefined {
  const { tokens } = run;
  const isMeant = (token: Token) =>
    token.elementKey === phase?.elementId && token.id === (phase.visit ?? token.id) && run.elementOf(token).asPhase;
  const scope = phase ? tokens.all.find((it) => isMeant(it) && isWatching(tokens.all, it)) : tokens.get(ROOT_ID);
  if (scope?.phase !== 'children') return phase ? phaseNotOpen(phase.elementId) : notUnderWay;
  if (tokens.all.filter(({ oneOff }) => oneOff).length >= MAX_OPEN) return tooMany;

  if (!isWatching(tokens.all, scope)) watch(run, scope);
  const oneOff = { name, isRequired, ...(phase && { phaseId: phase.elementId }) };
  const token = tokens.create(ONE_OFF_ID, scope, { phase: 'task', oneOff });
  const element = run.elementOf(token) as OneOffTask;
  const options = element.lock === 'none' && { lock: element.lock };
  run.report('ElementEntered', token, element);
  run.emit({ type: 'TaskCreated', tokenId: token.id, ...run.placeOf(token), name, spec: { ...spec, ...options } });
  return undefined;
}

export function withdrawTask(run: Run, token: Token): Failure | undefined {
  if (!token.oneOff) return notOneOff(run.elementOf(token).id);
  discard(run, [token]);
  reviewPhasesAround(run, token);
  return undefined;
}

const phaseNotOpen = (id: string): Failure => ({
  code: 'PHASE_NOT_OPEN',
  message: `The case has no such open phase "${id}".`,
  fix: "The case's plan lists its phases. Name one that is open, or none.",
});

const notUnderWay: Failure = {
  code: 'PHASE_NOT_OPEN',
  message: 'The case has not got past its start yet, or is about to end.',
  fix: 'Read the case to see what it waits for, and add the task once it is under way.',
};

const tooMany: Failure = {
  code: 'TOO_MANY_TASKS',
  message: `The case has ${MAX_OPEN} open one-off tasks, which is the limit.`,
  fix: 'Complete or withdraw some of them.',
};

const notOneOff = (id: string): Failure => ({
  code: 'TASK_NOT_ONE_OFF',
  message: `Task "${id}" comes from the model, which alone can withdraw it.`,
  fix: 'Hand it in, or change the dossier so that its precondition no longer holds.',
});
