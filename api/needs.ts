import type { FastifyRequest } from 'fastify';
import type { GeneralRight, Right } from '../store/rights/rights.js';
import type { CaseRight } from '../store/rights/rights.types.js';
import type { Target } from '../store/rights/targets.js';

/** What a route uses its right on. */
export type About =
  /** The one that `:id` names. If the caller may not see it, the answer is that there is none. */
  | Target['kind']
  /** The one that `:type` or the body's `type` names. */
  | 'case type'
  /** The case that the body's `caseId` names, else every type that listens for the body's `name`. */
  | 'message in body'
  | 'signal in body'
  /** `{items}` that are cases or have a `caseId`. The route filters them by `access.sight(right)` in its query. */
  | 'list'
  /** What cannot be told apart by case type, so the right is needed on all of them. */
  | 'all types'
  /** No case is shown or changed. A right on cases is needed on any one type. */
  | 'nothing';

export interface Need {
  right: Right | 'signed-in' | 'none';
  about: About;
}

declare module 'fastify' {
  interface FastifyContextConfig {
    need?: Need;
  }
}

/** A route's `config`, such as `needs('read', 'case')`. store/rights/rights.ts has the rights to pick from. */
export function needs(right: CaseRight, about: About): { need: Need };
export function needs(right: GeneralRight | 'signed-in' | 'none'): { need: Need };
export function needs(right: Need['right'], about: About = 'nothing'): { need: Need } {
  return { need: { right, about } };
}

export const needOf = (request: FastifyRequest): Need => request.routeOptions.config.need ?? needs('signed-in').need;
