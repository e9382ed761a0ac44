import { createHash } from 'node:crypto';
import { type Environment, MILESTONES, type Site, type TaskAccess } from '../expressions/expression.js';
import type { Json, Variables } from '../json.js';
import { milestonesAt } from '../plan/record.js';
import type { Token } from '../state.js';
import { checkValue } from './limits.js';
import type { Run } from './run.js';
import { taskAccessOf } from './task-access.js';

/** Why a listener runs. */
export interface Occasion {
  readonly eventName: string;
  readonly flowId?: string;
}

/** A number in [0, 1) that looks random, and depends only on the seed. */
export const drawFrom = (seed: string): number => createHash('sha256').update(seed).digest().readUIntBE(0, 6) / 2 ** 48;

/** The case as an expression, a mapping or a listener finds it at one token. */
export class TokenEnvironment implements Environment {
  constructor(
    readonly run: Run,
    readonly token: Token,
    readonly occasion?: Occasion,
  ) {}

  get now() {
    return this.run.now;
  }

  get timeZone() {
    return this.run.modelOf(this.token).timeZone ?? this.run.context.timeZone;
  }

  get budget() {
    return this.run.budget;
  }

  get functions() {
    return this.run.context.functions;
  }

  get site(): Site {
    const { run, token, occasion } = this;
    const { id, name } = run.elementOf(token);
    const call = token.call ?? run.tokens.lineOf(token).find((scope) => scope.call)?.call;
    return {
      caseId: run.context.caseId,
      businessKey: (call ?? run.context).businessKey,
      processId: run.modelOf(token).id,
      tokenId: token.id,
      elementId: id,
      elementName: name,
      eventName: occasion?.eventName ?? null,
      flowId: occasion?.flowId ?? null,
    };
  }

  get task(): TaskAccess | undefined {
    return taskAccessOf(this.run, this.token);
  }

  during(occasion: Occasion): TokenEnvironment {
    return new TokenEnvironment(this.run, this.token, occasion);
  }

  /** That of the scope around the token, within its process. */
  outer(): TokenEnvironment {
    const { run, token } = this;
    return new TokenEnvironment(run, (!token.call && run.tokens.find(token.scopeId)) || token);
  }

  variable(name: string): Json | undefined {
    const milestones = name === MILESTONES ? milestonesAt(this.run, this.token) : undefined;
    return milestones ?? this.run.data.read(this.token, name);
  }

  variables(): Variables {
    return this.run.data.seenBy(this.token);
  }

  localVariables(): Variables {
    return this.run.data.ownedBy(this.#nearestScope());
  }

  set(name: string, value: Json): void {
    checkValue(name, value, this.run.context.limits);
    this.run.data.assign(this.token, { [name]: value });
  }

  setLocal(name: string, value: Json): void {
    checkValue(name, value, this.run.context.limits);
    this.run.data.assignLocal(this.#nearestScope().id, { [name]: value });
  }

  remove(name: string): void {
    this.run.data.remove(this.token, name);
  }

  random(): number {
    const { context, origin } = this.run;
    return drawFrom(`${context.caseId} ${origin?.id} ${origin?.phase} ${this.run.draws++}`);
  }

  /** As in Camunda 7, a plain task has no variables of its own. */
  #nearestScope(): Token {
    const { run, token } = this;
    return run.tokens.lineOf(token).find((scope) => scope.variables || run.elementOf(scope).starts) ?? token;
  }
}
