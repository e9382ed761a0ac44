import { type BpmnErrorData, lineOf, type TokenId, type Variables } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { adopt, decide } from '../cases/run-engine.js';
import { bySystem } from '../commands.js';
import type { Transaction } from '../database/database.js';
import { checkFit } from '../dossier/schema-check.js';
import { standstill } from '../lock/obstacles.js';
import { runParked } from '../lock/parking.js';
import { Refusal } from '../refusal.js';
import { onCase, onLockedCase, type Request } from '../requests.js';
import { checkSize } from '../storable.js';
import { checkResult } from '../tasks/completion.js';
import type { Failed, Outcome } from '../tasks/outcomes.js';
import { recordResult, refuseResult } from '../tasks/results.js';
import { wouldOvertake } from '../tasks/shortcuts.js';
import { type AutomaticTask, needsWork, type TaskRow } from '../tasks/task-rows.js';
import type { VariableType, Worker } from './external.types.js';
import { checkHeldBy, type Errand, externalTaskOf, isWith, lockFor } from './locks.js';

/** The variables that a worker sends. */
export interface Written {
  variables: Variables;
  localVariables: Variables;
  /** Of each of those. Null where its value tells. */
  types: Record<string, VariableType | null>;
}

interface ReportedFailure {
  errorMessage?: string;
  errorDetails?: string;
  retries: number;
  retryTimeout: number;
}

export function reportResult(errand: Errand, written: Written, error?: BpmnErrorData): Request<null> {
  const { variables, localVariables } = written;
  const result = { variables, error, ...(!isEmpty(localVariables) && { localVariables }) };
  return report(errand, { kind: 'completed', result, callbacks: [] }, (file, task) => {
    checkWritten(file, task.tokenId, written);
    checkFit(file, { type: 'CompleteTask', tokenId: task.tokenId, ...result });
    return () => noteTypes(file, written);
  });
}

export function reportFailure(errand: Errand, written: Written, reported: ReportedFailure): Request<null> {
  const { errorMessage, errorDetails, retries, retryTimeout } = reported;
  const { worker } = errand;
  const failed: Failed = {
    kind: 'failed',
    failure: {
      code: 'WORKER_FAILED',
      message: errorMessage || `Worker ${worker.id} reported a failure, with no message.`,
      fix: 'Mend the worker or what it depends on, then retry the incident.',
      stack: errorDetails,
    },
    permanent: false,
    terms: { retries, delayMs: retryTimeout, details: errorDetails },
  };
  return report(errand, failed, (file, task) => {
    const assign = planAssignment(file, worker, task.tokenId, written);
    return () => {
      const external = {
        user: worker.user,
        retries,
        errorMessage,
        errorDetails: errorDetails ?? task.external?.errorDetails,
      };
      file.putTask(task, { external });
      // First, since the model's error rules may read them.
      assign();
    };
  });
}

/** Sets variables of the process in which the worker has a task. Without an id, any of that user's workers will do. */
export function setVariables(caseId: string, asker: Partial<Worker> & Pick<Worker, 'user'>, written: Written) {
  return onCase(caseId, (file): null => {
    const isTheirs = (task: TaskRow) => isWith({ id: asker.id ?? task.holder ?? '', user: asker.user }, task);
    const task = [...file.tasks.values()].find((each) => needsWork(each) && isTheirs(each));
    if (!task) {
      throw new Refusal(
        'TASK_NOT_STARTED',
        `This worker has no task of process instance ${caseId} locked.`,
        'Set variables before you complete the task, or with its completion.',
      );
    }
    const worker = { id: task.holder as string, user: asker.user };
    checkHeldBy(worker, file, task as AutomaticTask);
    const process = lineOf(file.row.process.tokens, task.tokenId).find((it) => it.call || it.scopeId === undefined);
    planAssignment(file, worker, process?.id as TokenId, written)();
    return null;
  });
}

/** `plan` checks what comes with the outcome, and returns what stores it. */
function report(
  errand: Errand,
  outcome: Outcome,
  plan: (file: CaseFile, task: AutomaticTask) => () => void,
): Request<null> {
  const { caseId, taskId, worker } = errand;
  return onLockedCase(caseId, async (file, { tx }) => {
    if (await isTooLate(tx, file, errand)) await refuseResult(tx, file, taskId, outcome);
    const task = externalTaskOf(file, taskId);
    checkHeldBy(worker, file, task);
    const keep = plan(file, task);
    // The attempt whose lock expired has ended, so its late outcome is that of a new one.
    if (task.status !== 'started') lockFor(file, task, worker, file.policy.workerLeaseMs);
    keep();
    // A failure's variables may have set off an event that ended the task.
    if (needsWork(task))
      await recordResult(tx, file, { taskId, attempt: task.attempt, outcome }, wouldOvertake(file) ? 'queue' : 'apply');
    runParked(file);
    return null;
  });
}

/** Whether the history is to tell of a refused result. Only its last worker can have worked on a task that has ended. */
async function isTooLate(tx: Transaction, file: CaseFile, { caseId, taskId, worker }: Errand): Promise<boolean> {
  const task = file.tasks.get(taskId);
  if (task) return task.external !== null && !isWith(worker, task);
  const [ended] = await tx.query<Pick<TaskRow, 'holder' | 'external'>>(
    'select holder, external from caseline.tasks where id = $1 and case_id = $2',
    [taskId, caseId],
  );
  // It may have ended in this very transaction, and have been fetched in an earlier one.
  return ended !== undefined && isWith(worker, ended);
}

function planAssignment(file: CaseFile, { user }: Worker, tokenId: TokenId, written: Written): () => void {
  const { variables, localVariables } = written;
  if (isEmpty(variables) && isEmpty(localVariables)) return () => {};
  const obstacle = standstill(file);
  if (obstacle) {
    throw new Refusal(
      obstacle.reason === 'BEHIND_INCIDENT' ? 'CASE_HAS_INCIDENT' : 'CASE_PAUSED',
      `The case stands still (${obstacle.reason}), so its variables cannot be set now.`,
      'Send them with the completion, which waits in the case, or try again later.',
    );
  }
  const command = { type: 'Assign', tokenId, variables, localVariables } as const;
  checkWritten(file, tokenId, written);
  checkFit(file, command);
  const outcome = decide(file, command);
  return () => {
    noteTypes(file, written);
    file.record({ actor: user }, { type: 'DossierEdited' });
    adopt(file, bySystem(file.row.lane), outcome);
  };
}

function checkWritten(file: CaseFile, tokenId: TokenId, { variables, localVariables, types }: Written): void {
  const { row, policy } = file;
  const own = lineOf(row.process.tokens, tokenId)[0]?.variables;
  checkResult(file, variables);
  checkSize({ ...row.variableTypes, ...types }, "The list of this case's variable types", policy.limits);
  if (isEmpty(localVariables)) return;
  checkSize(
    { variables, localVariables: { ...own, ...localVariables } },
    'With its local variables the data',
    policy.limits,
  );
}

function noteTypes({ row }: CaseFile, { types }: Written): void {
  const known = Object.entries({ ...row.variableTypes, ...types }).filter(
    (entry): entry is [string, VariableType] => entry[1] !== null,
  );
  row.variableTypes = known.length > 0 ? Object.fromEntries(known) : null;
}

const isEmpty = (variables: Variables): boolean => Object.keys(variables).length === 0;
