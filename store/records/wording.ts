import { ONE_OFF_ID } from '../../engine/index.js';
import type { HistoryStep, StepType } from '../cases/history.js';
import { versionOf } from '../models/keys.js';

export interface Telling {
  step: HistoryStep;
  /** In quotes: the name of its task or element, else the element's id. */
  name: string;
  hasName: boolean;
  /** Such as " by anna". Empty for the system, and where the reader may not know. */
  by: string;
  isUserTask: boolean;
  /** In quotes: the name of its decision, else the decision's id. */
  decision: string;
}

/** Gives nothing for a step that people need not hear of. */
type Teller = (telling: Telling) => string | undefined;

const ofCase =
  (happened: string): Teller =>
  ({ by }) =>
    `The case was ${happened}${by}.`;

const ofUserTask =
  (happened: string): Teller =>
  ({ name, by, isUserTask }) =>
    isUserTask ? `${name} was ${happened}${by}.` : undefined;

const activity = /Task$|^task$|^callActivity$|[sS]ubProcess$|^transaction$/;

/** A user task is told of by its own steps. An inline task spans several elements, so for the rest the element counts. */
const isOtherWork = ({ elementType = '' }: HistoryStep): boolean =>
  elementType !== 'userTask' && elementType !== 'oneOffTask' && activity.test(elementType);

const isMarker = ({ elementType }: HistoryStep): boolean =>
  elementType === 'endEvent' || elementType === 'intermediateThrowEvent';

const rulesTold = 10;

function rulesInWords(rules: number[]): string {
  if (rules.length < 2) return rules.length === 0 ? 'no rule' : `rule ${rules[0]}`;
  const told = rules.length > rulesTold ? [...rules.slice(0, rulesTold), `${rules.length - rulesTold} more`] : rules;
  return `rules ${told.slice(0, -1).join(', ')} and ${told.at(-1)}`;
}

/** What the timeline says of each step. Null is for the machinery, which only the history shows. */
export const tellers: Record<StepType, Teller | null> = {
  CaseStarted: ofCase('started'),
  CaseCompleted: () => 'The case was completed.',
  CaseCancelled: ofCase('cancelled'),
  CasePaused: ofCase('paused'),
  CaseResumed: ofCase('resumed'),
  CaseUnlocked: ofCase('unlocked'),
  CaseMigrated({ step: { modelKey, fromVersion, toVersion }, by }) {
    const subject = modelKey ? `The called process "${versionOf(modelKey).type}"` : 'The case';
    return `${subject} was migrated from version ${fromVersion} to version ${toVersion}${by}.`;
  },
  TokensMoved: ofCase('moved to another step'),
  CaseArchived: ofCase('archived'),
  CaseErased: ofCase('erased'),
  HoldPlaced: ({ by }) => `A legal hold was placed${by}.`,
  HoldLifted: ({ by }) => `A legal hold was lifted${by}.`,
  DossierEdited: ({ by }) => `The dossier was edited${by}.`,
  DataCorrected: ({ by }) => `Wrong data was corrected${by}.`,
  CaseRelabelled: ({ by }) => `The title or the labels of the case were changed${by}.`,
  PeopleChanged: ({ by }) => `The people of the case were changed${by}.`,
  LinksChanged: ({ by }) => `The links of the case were changed${by}.`,
  Logged: ({ step }) => step.text,
  ElementEntered: null,
  ElementCompleted({ step, name, hasName }) {
    if (isOtherWork(step) && step.elementType !== 'receiveTask') return `${name} was completed.`;
    return isMarker(step) && hasName ? `${name} was reached.` : undefined;
  },
  ElementCancelled: ({ step, name }) => (isOtherWork(step) ? `${name} was broken off.` : undefined),
  ElementDeferred: null,
  MilestoneReached: ({ name }) => `The milestone ${name} was reached.`,
  DecisionEvaluated: ({ step: { decisionVersion, matchedRules }, decision }) =>
    `The decision ${decision} (version ${decisionVersion}) was made${matchedRules ? `: ${rulesInWords(matchedRules)} matched` : ''}.`,
  TaskCreated({ step: { assignee, elementId }, name, by, isUserTask }) {
    const happened = elementId === ONE_OFF_ID ? `added${by}` : 'opened';
    return isUserTask ? `${name} was ${happened}${assignee ? ` for ${assignee}` : ''}.` : undefined;
  },
  TaskStarted: ofUserTask('started'),
  TaskReleased: ({ step, name, by }) =>
    step.code === 'LEASE_ENDED' ? `${name} was left unfinished, and is open again.` : `${name} was released${by}.`,
  TaskAssigned: ({ step: { assignee }, name, by }) =>
    `${name} was ${assignee ? `assigned to ${assignee}` : 'unassigned'}${by}.`,
  TaskDelegated: ({ step, name, by }) => `${name} was delegated to ${step.assignee}${by}.`,
  TaskRescheduled: ofUserTask('rescheduled'),
  TaskChanged: null,
  TaskEscalated: ({ step, name, by }) => `${name} was escalated${by} (${step.code}).`,
  TaskFailed: null,
  TaskReopened: ({ name, by }) => `${name} was reopened${by}.`,
  TaskCompleted: ofUserTask('completed'),
  TaskErrored: ofUserTask('ended with an error'),
  TaskExpired: ({ name }) => `${name} ran out of time.`,
  TaskCancelled: ({ name, isUserTask }) => (isUserTask ? `${name} was withdrawn.` : undefined),
  ResultSupplied: ({ name, by }) => `The result of ${name} was supplied${by}.`,
  ResultRefused: null,
  TimerFired: ({ name }) => `The timer ${name} was due.`,
  MessageReceived: ({ name, by }) => `A message for ${name} was sent${by}, and received.`,
  SignalReceived: ({ name, by }) => `A signal for ${name} was sent${by}, and received.`,
  CommandParked: null,
  CommandRefused: null,
  CommandDiscarded: ({ by }) => `A waiting command was discarded${by}.`,
  PauseApplied: ({ by }) => `Work of this kind was paused${by}.`,
  PauseLifted: ({ by }) => `Work of this kind was resumed${by}.`,
  IncidentRaised: ({ step, name }) => `An incident was raised${step.elementId ? ` at ${name}` : ''} (${step.code}).`,
  IncidentResolved: ({ step, name, by }) => `The incident${step.elementId ? ` at ${name}` : ''} was resolved${by}.`,
};

const publicTypes: StepType[] = ['CaseStarted', 'CaseCompleted', 'CaseCancelled', 'CaseArchived'];

export const isPublic = (step: HistoryStep): boolean => step.isPublic ?? publicTypes.includes(step.type);

/** What an outsider sees besides, where it was their own doing. */
export const ownDoings: StepType[] = ['TaskStarted', 'TaskReleased', 'TaskCompleted', 'TaskErrored'];
