import type { TaskResult } from '../../../engine/index.js';
import type { Lane } from '../../../schemas/records.generated.js';
import { createBatch, type NewBatch } from '../../../store/batches/batches.js';
import { type Repair, requestRepair } from '../../../store/cases/repairs.js';
import { type NewCase, startCase } from '../../../store/cases/start-case.js';
import { type Sending, send } from '../../../store/messages/post.js';
import { onCase, type Receipt, type Request } from '../../../store/requests.js';
import { Access } from '../../../store/rights/access.js';
import { admin, type Caller } from '../../../store/rights/callers.js';
import type { CaseSummary } from '../../../store/shapes/cases.js';
import type { TaskView } from '../../../store/shapes/tasks.js';
import { userTaskOf } from '../../../store/tasks/access.js';
import { type AtTask, handInTask } from '../../../store/tasks/user-tasks.js';
import type { Errand } from './clients.js';

/** Whoever starts cases through the API. */
export const clerk = 'clerk';

export const start = (lane: Lane, newCase: NewCase): Errand<CaseSummary> => ({
  name: 'start a case',
  request: startCase({ actor: clerk, lane }, newCase),
  receipt: ({ id }) => ({ kind: 'start', caseId: id }),
});

export const post = (sending: Sending): Errand<{ messageId: string }> => ({
  name: `send a ${sending.kind}`,
  request: send('system', sending),
  receipt: ({ messageId }) => ({ kind: sending.kind, id: messageId }),
});

export const command = (name: string, request: Request<Receipt>): Errand<Receipt> => ({
  name,
  request,
  receipt: (receipt) => ({ kind: 'command', ...receipt }),
});

export const repair = (caseId: string, action: Repair): Errand<Receipt> =>
  command(action.type, requestRepair('operator', caseId, action));

export const atTask = <Reply>({ id, caseId }: TaskView, caller: Caller, act: (at: AtTask) => Reply): Request<Reply> =>
  onCase(caseId, (file) => act({ file, task: userTaskOf(file, id), caller }));

export const handIn = (task: TaskView, caller: Caller, result: TaskResult): Errand<Receipt> => ({
  name: 'hand in a task',
  request: atTask(task, caller, (at) => handInTask(at, result)),
  receipt: (receipt) => ({ kind: 'hand-in', ...receipt }),
});

export const batch = (action: NewBatch['action']): Errand => ({
  name: `batch to ${action}`,
  request: createBatch({ access: new Access(new Map(), admin), action, targets: { filter: {} }, dossier: {} }),
});
