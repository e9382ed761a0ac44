import type { CaseState, StepContext, TokenId } from '../contract.js';
import type { Element } from '../elements/index.js';
import type { Milestone } from '../elements/milestone.js';
import { ONE_OFF_ID } from '../elements/one-off-task.js';
import { addUnder } from '../groups.js';
import type { Model } from '../model/model.js';
import { outerOf } from '../model/nodes.js';
import type { Item } from '../model/plan-rules.js';
import { Run } from '../run/run.js';
import { isOnPath, type OneOff, type PlanRecord, ROOT_ID, scopesFirst, type Token } from '../state.js';
import { outlineOf } from './outline.js';
import type { Plan, PlanEntry, PlanTask, PlanWork } from './plan.types.js';
import { recordIn, timesDone } from './record.js';
import { Standing } from './standing.js';
import { lenientJudge, unmetRule, whyNotBegun, whyNotClosed } from './verdicts.js';
import { isWatching } from './watch.js';

/** A process or a phase whose contents are being listed. */
interface Frame {
  readonly model: Model;
  readonly record: PlanRecord;
  readonly key: string;
  readonly isPhase: boolean;
  /** While it is under way. */
  readonly token?: Token;
  readonly standing?: Standing;
  readonly isLeaving?: boolean;
  /** Nothing more will begin in it. */
  readonly isOver: boolean;
}

/** What can be done in a case, what has been, and what the rest waits for. It changes nothing. */
export function planOf(model: Model, state: CaseState, context: StepContext): Plan {
  const run = new Run(model, state, context);
  const planner = new Planner(run);
  planner.addProcess(model, run.tokens.find(ROOT_ID), recordIn(state.process));
  return planner.plan;
}

class Planner {
  readonly plan: Plan = { phases: [], tasks: [], milestones: [] };
  /** The tokens in each process and phase, but not those in the ones inside it, by their element's key. */
  readonly #contents = new Map<TokenId | undefined, Map<string, Token[]>>();

  constructor(readonly run: Run) {
    const frameIds = new Map<TokenId | undefined, TokenId | undefined>();
    for (const token of scopesFirst(run.tokens.all)) {
      const { asPhase, type } = run.elementOf(token);
      const frameId = frameIds.get(token.scopeId);
      frameIds.set(token.id, asPhase || type === 'process' ? token.id : frameId);
      if (!isOnPath(token) && type !== 'milestone') continue;
      const byKey = this.#contents.get(frameId) ?? new Map<string, Token[]>();
      // A called process may have the id of an element of its caller.
      const key = token.call ? CALLED : token.elementKey;
      addUnder(byKey, key, token);
      this.#contents.set(frameId, byKey);
    }
  }

  addProcess(model: Model, token: Token | undefined, record: PlanRecord = {}): void {
    const frame = { model, record, key: model.id, isPhase: false, token, isOver: !token };
    this.#addContents(frame);
    for (const oneOff of record.oneOffs ?? []) {
      this.plan.tasks.push({ ...oneOffEntry(frame, oneOff), phase: oneOff.phaseId ?? null, ...DONE_ONCE });
    }
  }

  #addContents(frame: Frame): void {
    const { run } = this;
    const listed = outlineOf(frame.model).get(frame.key) ?? [];
    for (const element of listed) {
      if (element.type === 'milestone') this.#addMilestone(frame, element);
      else if (element.asPhase) this.#addPhase(frame, element);
      else this.plan.tasks.push(this.#taskEntry(frame, element));
    }
    const keys = new Set(listed.map(({ key }) => key));
    for (const [key, tokens] of (frame.token && this.#contents.get(frame.token.id)) ?? []) {
      const first = tokens[0] as Token;
      if (key === CALLED) for (const called of tokens) this.addProcess(run.modelOf(called), called, called.record);
      else if (key === ONE_OFF_ID) for (const token of tokens) this.#addOneOff(frame, token);
      // The open tasks of ordinary flow are available too.
      else if (!keys.has(key) && tokens.some(({ phase }) => phase === 'task'))
        this.plan.tasks.push(this.#taskEntry(frame, run.elementOf(first)));
    }
  }

  #addPhase(frame: Frame, element: Element): void {
    const { run } = this;
    const work = this.#workEntry(frame, element);
    const tokens = this.#tokensAt(frame, element.key);
    for (const token of tokens.length > 0 ? tokens : [undefined]) {
      const standing =
        token && isWatching(run.tokens.all, token) ? new Standing(run, token, lenientJudge(run)) : undefined;
      this.plan.phases.push({ ...work, visit: token?.id ?? null, keptOpenBy: standing ? whyNotClosed(standing) : [] });
      const isOver = token ? !standing && token.progress !== undefined : work.status !== 'waiting';
      const isLeaving = standing?.isLeaving();
      this.#addContents({ ...frame, key: element.key, isPhase: true, token, standing, isLeaving, isOver });
    }
  }

  #addMilestone(frame: Frame, milestone: Milestone): void {
    const entry = entryOf(frame, milestone);
    const scope = this.run.tokens.find(this.#tokensAt(frame, milestone.key)[0]?.scopeId);
    if (frame.record.reached?.includes(milestone.id)) this.plan.milestones.push({ ...entry, status: 'reached' });
    else if (!scope && frame.isOver) this.plan.milestones.push({ ...entry, status: 'skipped' });
    else {
      const unmet = scope ? unmetRule(this.run, milestone.rule, scope) : [notYetIn(frame)];
      this.plan.milestones.push({ ...entry, status: 'waiting', unmet });
    }
  }

  #addOneOff(frame: Frame, token: Token): void {
    const status = this.#isOffered(token) ? 'available' : 'open';
    this.plan.tasks.push({ ...oneOffEntry(frame, token.oneOff as OneOff), status, visits: [token.id] });
  }

  #taskEntry(frame: Frame, element: Element): PlanTask {
    const work = this.#workEntry(frame, element);
    const tokens = this.#tokensAt(frame, element.key);
    const isAvailable = element.type === 'userTask' && tokens.some((token) => this.#isOffered(token));
    const visits = tokens.map(({ id }) => id);
    return { ...work, ...(isAvailable && { status: 'available' }), elementType: element.type, visits };
  }

  #workEntry(frame: Frame, element: Element): PlanWork {
    const { record, standing, isLeaving = false, isOver } = frame;
    const outer = outerOf(element);
    const item = outer.asItem && (outer as Item);
    const times = timesDone(record, item ? outer.key : element.key);
    const work = {
      ...entryOf(frame, element),
      required: (item && standing?.isOwed(item)) ?? false,
      repeatable: (item?.asItem.repeats ?? 'never') !== 'never',
      timesDone: times ?? 0,
    };
    if (this.#tokensAt(frame, outer.key).length > 0) return { ...work, status: 'open' };
    if (item && standing) {
      // Its run may have gone on to what follows it.
      if (standing.running.has(item.id)) return { ...work, status: times ? 'done' : 'skipped' };
      const status = !standing.ended.has(item.id) ? 'waiting' : times ? 'done' : 'skipped';
      return { ...work, status, unmet: whyNotBegun(standing, item, isLeaving) };
    }
    if (times) return { ...work, status: 'done' };
    const wasLeft = !item && times === 0;
    return isOver || wasLeft
      ? { ...work, status: 'skipped' }
      : { ...work, status: 'waiting', unmet: [notYetIn(frame)] };
  }

  #tokensAt({ token }: Frame, key: string): Token[] {
    return (token && this.#contents.get(token.id)?.get(key)) ?? [];
  }

  #isOffered(token: Token): boolean {
    return token.phase === 'task' && !this.run.isHeld(token);
  }
}

/** No key begins with a space. */
const CALLED = ' called';

const DONE_ONCE = { status: 'done', required: false, timesDone: 1 } as const;

const entryOf = ({ model, key, isPhase, token }: Frame, { id, name }: Pick<Element, 'id' | 'name'>): PlanEntry => ({
  elementId: id,
  name,
  processId: model.id,
  phase: isPhase ? key : null,
  phaseVisit: isPhase && token ? token.id : null,
  unmet: [],
});

const oneOffEntry = (frame: Frame, { name, isRequired }: OneOff): Omit<PlanTask, 'status'> => ({
  ...entryOf(frame, { id: ONE_OFF_ID, name }),
  required: isRequired,
  repeatable: false,
  timesDone: 0,
  elementType: 'oneOffTask',
  visits: [],
});

const notYetIn = ({ isPhase, standing }: Frame) => ({ kind: isPhase && !standing ? 'phase' : 'flow' }) as const;
