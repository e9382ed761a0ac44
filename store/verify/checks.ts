export interface Check {
  promise: string;
  /** What it counts. */
  unit: string;
  fix: string;
}

const reportIt = "Keep a backup, and report it to Caseline's maintainers.";

/** Each has a line in docs/reference/recovery.md. */
export const checks = {
  'nothing-lost': {
    promise: 'No acknowledged command is lost.',
    unit: 'commands',
    fix: 'Run "caseline recover". What was acknowledged after the backup that was restored must be sent again.',
  },
  'applied-once': {
    promise: 'Each command changed its case once, and each task ended once.',
    unit: 'commands and tasks',
    fix: `Read the case's history, and undo the second effect with "caseline case edit". ${reportIt}`,
  },
  'event-numbers': {
    promise: "Each case's events are numbered from 1 without gaps.",
    unit: 'events',
    fix: 'Something other than Caseline has changed the history. Copy its rows back from a backup.',
  },
  attempts: {
    promise: 'No result of a stale attempt was accepted.',
    unit: 'attempts',
    fix: `See whether the task's result is right, and correct the dossier if not. ${reportIt}`,
  },
  timers: {
    promise: 'No timer fired early or twice.',
    unit: 'firings',
    fix: `See whether the table of timers was edited. If it was not: ${reportIt}`,
  },
  'case-lock': {
    promise: 'One task at a time has worked on each case.',
    unit: 'attempts',
    fix: `See whether one task has overwritten the other's data, and correct the dossier. ${reportIt}`,
  },
  lists: {
    promise: 'The lists agree with the cases.',
    unit: 'cases',
    fix: 'Run "caseline lists rebuild".',
  },
  'no-case-stuck': {
    promise: 'Every case has ended, waits on something real, or shows an incident.',
    unit: 'cases',
    fix: 'Run "caseline doctor", then "caseline recover". If the case stays as it is, reopen its task or cancel it.',
  },
} satisfies Record<string, Check>;

export type CheckName = keyof typeof checks;

/** What a run may have to leave out. Each has a line in docs/reference/recovery.md. */
export const blindSpots = {
  'no-journal': 'Whether the database has forgotten a request altogether. That takes a journal: --acknowledged.',
  'not-at-rest': 'Whether what is on its way arrives, timers are overdue, or the lists have caught up: --at-rest.',
  erased: 'The tasks, timers and locks of erased cases, whose steps are gone.',
  deleted: 'The cases that retention has deleted.',
  removed: 'Requests and commands that are missing where retention or archiving may have removed them.',
};

export type BlindSpot = keyof typeof blindSpots;
