export interface ConnectorState {
  /** It is `held` if it was paused or stopped on purpose. */
  phase: 'running' | 'starting' | 'failed' | 'held' | 'missing';
  /** Why it is not running. */
  reason?: string;
}

export interface Status {
  connector: PartStatus;
  tasks: PartStatus[];
}

interface PartStatus {
  state: string;
  trace?: string;
}

export function hasFailed(status: Status | undefined): boolean {
  return status !== undefined && [status.connector, ...status.tasks].some(({ state }) => state === 'FAILED');
}

export const isStopped = ({ connector }: Status): boolean => connector.state === 'STOPPED';

export function stateOf(status: Status | undefined): ConnectorState {
  if (!status) return { phase: 'missing', reason: 'it is not installed' };
  const reason = reasonOf(status);
  if (!reason) return { phase: 'running' };
  if (isStopped(status) || status.connector.state === 'PAUSED') return { phase: 'held', reason };
  return { phase: hasFailed(status) ? 'failed' : 'starting', reason };
}

function reasonOf({ connector, tasks }: Status): string | undefined {
  if (connector.state !== 'RUNNING') return `it is ${summary(connector)}`;
  if (tasks.length === 0) return 'it has no task yet';
  const halted = tasks.find(({ state }) => state !== 'RUNNING');
  return halted && `its task is ${summary(halted)}`;
}

/** The state and the first messages of a Java trace, whose frames mean nothing to an operator. */
function summary({ state, trace = '' }: PartStatus): string {
  const messages = trace.split('\n').filter((line) => /^\S/.test(line));
  return [state, ...messages.slice(0, 4)].join('\n');
}
