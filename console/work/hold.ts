import type { CaselineError, JsonObject, Task } from 'caseline/client';
import { api, hasCode, refresh } from '../data/api.js';

export type Saving = { state: 'idle' | 'saving' | 'saved' } | { state: 'failed'; error: Error };

const typingPauseMs = 500;
const retryMs = 3000;

const isOutage = ({ status }: CaselineError): boolean => status === 0 || status === 429 || status >= 500;

/**
 * One person's hold on one task, while its page is open. The first change starts the task, and each later one is kept
 * as its draft. Its requests go one after another, so that an old draft never overtakes a new one, or the hand-in.
 */
export class Hold {
  readonly #id: string;
  readonly #user: string;
  readonly #report: (saving: Saving) => void;
  #isHeld = false;
  #hasEnded = false;
  #unsaved: JsonObject | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #saveTimer?: number;
  #renewTimer?: number;

  constructor(task: Task, user: string, report: (saving: Saving) => void) {
    this.#id = task.id;
    this.#user = user;
    this.#report = report;
    this.#unsaved = JSON.parse(sessionStorage.getItem(this.#storageKey) ?? 'null') ?? undefined;
  }

  /** What this tab had yet to save when it was last loaded, or when its sign-in ran out. */
  get unsaved(): JsonObject | undefined {
    return this.#unsaved;
  }

  open(task: Task): void {
    if (task.status === 'started' && task.holder === this.#user) this.#hold(task);
    if (this.#unsaved) this.keep(this.#unsaved);
  }

  keep(draft: JsonObject): void {
    this.#unsaved = draft;
    sessionStorage.setItem(this.#storageKey, JSON.stringify(draft));
    this.#report({ state: 'saving' });
    this.#saveIn(this.#isHeld ? typingPauseMs : 0);
  }

  start(): Promise<void> {
    return this.#inTurn(() => this.#start());
  }

  handIn(dossier: JsonObject): Promise<void> {
    return this.#inTurn(async () => {
      await api.completeTask({ id: this.#id, dossier });
      sessionStorage.removeItem(this.#storageKey);
      this.#end();
    });
  }

  /** The case's lock is not kept for someone who has gone elsewhere. The draft stays with the task. */
  leave(): Promise<void> {
    return this.#inTurn(async () => {
      try {
        await this.#save();
      } finally {
        this.#end();
        if (this.#isHeld) await api.releaseTask({ id: this.#id });
      }
    });
  }

  #saveIn(ms: number): void {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = setTimeout(() => {
      this.#inTurn(() => this.#save()).catch((error) => {
        this.#report({ state: 'failed', error });
        // A lock and an outage pass. Any other refusal would only be repeated.
        if (hasCode(error, 'CASE_LOCKED', 'CASE_PAUSED') || isOutage(error)) this.#saveIn(retryMs);
      });
    }, ms);
  }

  async #save(): Promise<void> {
    const dossier = this.#unsaved;
    if (!dossier) return;
    if (!this.#isHeld) await this.#start();
    await api.saveDraft({ id: this.#id, dossier }).then(
      (task) => this.#hold(task),
      (error) => {
        if (!hasCode(error, 'TASK_NOT_STARTED')) throw error;
        this.#isHeld = false;
        return this.#start(dossier);
      },
    );
    if (this.#unsaved !== dossier) return;
    this.#unsaved = undefined;
    sessionStorage.removeItem(this.#storageKey);
    this.#report({ state: 'saved' });
  }

  async #start(dossier?: JsonObject): Promise<void> {
    this.#hold(await api.startTask({ id: this.#id, dossier }));
    void refresh();
  }

  /** The lease is renewed while the page is in sight. Else it runs out, and the next change starts the task again. */
  #hold({ leaseEndsAt }: Task): void {
    this.#isHeld = true;
    // The upper bound keeps a clock that is wrong from letting the lease run out.
    this.#renewIn(Math.min(Math.max((Date.parse(leaseEndsAt ?? '') - Date.now()) / 3, 500), 60_000));
  }

  #renewIn(ms: number): void {
    clearTimeout(this.#renewTimer);
    this.#renewTimer = setTimeout(() => void this.#inTurn(() => this.#renew()), ms);
  }

  async #renew(): Promise<void> {
    if (document.hidden) return this.#renewIn(retryMs);
    await api.renewTask({ id: this.#id }).then(
      (task) => this.#hold(task),
      (error) => {
        if (hasCode(error, 'LEASE_NOT_RENEWABLE')) this.#report({ state: 'failed', error });
        else if (hasCode(error, 'TASK_NOT_STARTED', 'TASK_STARTED', 'TASK_NOT_OPEN')) this.#isHeld = false;
        else if (isOutage(error)) this.#renewIn(retryMs);
      },
    );
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#turn.then(() => (this.#hasEnded ? undefined : work()));
    this.#turn = done.catch(() => {});
    return done;
  }

  /** Nothing that is still in line is sent after this. */
  #end(): void {
    this.#hasEnded = true;
    clearTimeout(this.#saveTimer);
    clearTimeout(this.#renewTimer);
  }

  get #storageKey(): string {
    return `caseline.draft.${this.#user}.${this.#id}`;
  }
}
