import type { CaseFile } from '../cases/case-file.js';
import { isRepair } from '../cases/repairs.js';
import { runCommand } from '../cases/run-command.js';
import { hasRoomToWait } from '../cases/triggers.js';
import type { Command } from '../commands.js';
import { noteFate } from '../messages/message-rows.js';
import { type Obstacle, obstacleTo } from './obstacles.js';
import type { ParkedRow } from './parked-rows.js';

/** Runs a command, and then what it has unblocked. If something stands in its way it is parked, and the partition flows on. */
export function submit(file: CaseFile, command: Command): void {
  // A pause may have ended since the case was last touched, and what it held came first.
  if (!isRepair(command.action) && !file.hasRunParked) runParked(file);
  const obstacle = obstacleTo(file, command.action) ?? behindMessage(file, command);
  const isTurnedAway = obstacle?.reason === 'NOT_AWAITED' && !hasRoomToWait(file);
  if (obstacle && !isTurnedAway) parkOnRecord(file, command, obstacle);
  else {
    runCommand(file, command);
    runParked(file);
  }
}

const behindMessage = ({ mail }: CaseFile, { action }: Command): Obstacle | undefined =>
  mail.turn && !isRepair(action) && action.type !== 'CheckMail' ? { reason: 'BEHIND_MESSAGE' } : undefined;

export function parkOnRecord(file: CaseFile, command: Command, obstacle: Obstacle): void {
  park(file, command, obstacle);
  file.record(command, { type: 'CommandParked', commandId: command.id, code: obstacle.reason });
}

export function park(file: CaseFile, command: Command, obstacle: Obstacle): void {
  const position = ([...file.parked].at(-1)?.position ?? 0) + 1;
  const entry = { command, position, parkedAt: file.now, reason: obstacle.reason, pauseId: null, wakeAt: null };
  file.putParked(entry);
  noteObstacle(file, entry, obstacle);
  noteWait(file, entry);
}

/** Runs, in the order of their arrival, the parked commands that nothing holds up any longer. */
export function runParked(file: CaseFile): void {
  file.mail.turn = undefined;
  for (let entry = firstFree(file); entry; entry = firstFree(file)) {
    // Which message comes next is for the database to say. `correlate` asks it, and then goes on from here.
    if (entry.command.action.type === 'TakeMessage') {
      file.mail.turn = entry.command.action;
      break;
    }
    file.removeParked(entry);
    const { command, parkedAt: since } = entry;
    const waited = { traceparent: command.traceparent, since, commandType: command.action.type };
    file.resume('run parked command', waited, () => runCommand(file, command));
  }
  file.hasRunParked = true;
}

function firstFree(file: CaseFile): ParkedRow | undefined {
  for (const entry of file.parked) {
    const obstacle = obstacleTo(file, entry.command.action);
    noteObstacle(file, entry, obstacle);
    if (!obstacle) return entry;
  }
}

/** The row says what the command waits for, which is how the scheduler learns that a pause or a time has passed. */
function noteObstacle(file: CaseFile, entry: ParkedRow, obstacle: Obstacle | undefined): void {
  const { reason = entry.reason, pause, until = null } = obstacle ?? {};
  const pauseId = pause?.id ?? null;
  if (pauseId !== entry.pauseId) {
    // A pause of a whole type enters the history of just those cases that it held up.
    if (entry.resumedBy) file.record({ actor: entry.resumedBy }, { type: 'PauseLifted', code: entry.reason });
    if (pause) file.record({ actor: pause.pausedBy }, { type: 'PauseApplied', code: reason });
  } else if (reason === entry.reason && until?.getTime() === entry.wakeAt?.getTime()) return;
  file.putParked(entry, { reason, pauseId, resumedBy: null, wakeAt: until });
  noteWait(file, entry);
}

const noteWait = (file: CaseFile, { command, reason }: ParkedRow): void =>
  noteFate(file, command, reason === 'NOT_AWAITED' ? 'buffered' : 'routed', reason);
