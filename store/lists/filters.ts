import type { Access } from '../rights/access.js';
import type { Caller } from '../rights/callers.js';
import { inSight, isEverything, type Sight } from '../rights/sight.js';
import { boundsOfKind, sortKeyIn, sortKeyOf } from './sort-keys.js';
import { anyOf, type Fact, labelTermOf, noneOf, searchFor, termOf } from './terms.js';

/** Any of these values. */
type Values = string | string[];

export const comparisons = { atLeast: '>=', atMost: '<=', above: '>', below: '<' };

/** What both lists can ask of a case. */
interface CommonFilter {
  search?: string;
  type?: Values;
  businessKey?: Values;
  person?: Values;
  linkedTo?: Values;
  createdFrom?: string;
  createdBefore?: string;
  [named: `${'label' | 'people' | keyof typeof comparisons}.${string}`]: Values;
}

export interface CaseFilter extends CommonFilter {
  status?: Values;
  archived?: boolean;
  updatedFrom?: string;
  updatedBefore?: string;
}

export interface TaskFilter extends CommonFilter {
  caseId?: string;
  elementId?: Values;
  status?: 'open' | 'started';
  assignee?: Values;
  holder?: Values;
  owner?: Values;
  candidateUser?: Values;
  candidateGroup?: Values;
  mine?: boolean;
  myGroups?: boolean;
  unassigned?: boolean;
  overdue?: boolean;
  dueFrom?: string;
  dueBefore?: string;
  followUpFrom?: string;
  followUpBefore?: string;
  priorityAtLeast?: number;
  priorityAtMost?: number;
}

/** The rows of one table that match a filter, and that its caller may see. */
export class Matches {
  readonly table: string;
  readonly parameters: unknown[] = [];
  /** Those of its conditions that the index of terms serves. */
  readonly tsqueries: string[] = [];
  readonly #conditions: string[] = [];

  constructor(table: 'listed_cases' | 'listed_tasks') {
    this.table = `caseline.${table}`;
  }

  parameter(value: unknown): string {
    return `$${this.parameters.push(value)}`;
  }

  where(condition: string): void {
    this.#conditions.push(condition);
  }

  compare(comparison: string, value: unknown): void {
    if (value !== undefined) this.where(`${comparison} ${this.parameter(value)}`);
  }

  termsMatch(tsquery: string): string {
    return `terms @@ ${this.parameter(tsquery)}::tsquery`;
  }

  matching(tsquery: string): void {
    this.tsqueries.push(tsquery);
    this.where(this.termsMatch(tsquery));
  }

  having(facts: Partial<Record<Fact, Values>>): void {
    for (const [fact, values] of Object.entries(facts)) {
      if (values !== undefined) this.matching(anyOf([values].flat().map((value) => termOf(fact as Fact, value))));
    }
  }

  whether(isWanted: boolean | undefined, terms: string[]): void {
    if (isWanted !== undefined) this.matching(isWanted ? anyOf(terms) : noneOf(terms));
  }

  get condition(): string {
    return this.#conditions.join(' and ');
  }
}

export function casesMatching(access: Access, filter: CaseFilter): Matches {
  const matches = new Matches('listed_cases');
  matches.where('document is not null');
  keepInSight(matches, access.sight());
  addCommon(matches, filter);
  matches.having({ status: filter.status });
  matches.whether(filter.archived, [termOf('archived')]);
  matches.compare('updated_at >=', filter.updatedFrom);
  matches.compare('updated_at <', filter.updatedBefore);
  return matches;
}

export function tasksMatching(access: Access, filter: TaskFilter): Matches {
  const { elementId, status, assignee, holder, owner, candidateUser, candidateGroup, overdue } = filter;
  const { caller } = access;
  const matches = new Matches('listed_tasks');
  keepInSight(matches, access.sight(filter.mine ? 'work' : 'read'), termsNaming(caller));
  addCommon(matches, filter);
  matches.compare('case_id =', filter.caseId);
  matches.having({ elementId, assignee, holder, owner, candidateUser, candidateGroup });
  matches.whether(status && status === 'started', [termOf('started')]);
  const workable = anyOf([...termsNaming(caller), termOf('forAnyone')]);
  if (filter.mine) matches.matching(workable);
  if (filter.mine === false) {
    const mayWork = sightCondition(matches, access.sight('work'), termsNaming(caller));
    matches.where(`not (${mayWork} and ${matches.termsMatch(workable)})`);
  }
  matches.whether(
    filter.myGroups,
    caller.groups.map((group) => termOf('candidateGroup', group)),
  );
  matches.whether(filter.unassigned, [termOf('unassigned')]);
  if (overdue !== undefined) matches.where(overdue ? 'due_at < now()' : '(due_at < now()) is not true');
  matches.compare('due_at >=', filter.dueFrom);
  matches.compare('due_at <', filter.dueBefore);
  matches.compare('follow_up_at >=', filter.followUpFrom);
  matches.compare('follow_up_at <', filter.followUpBefore);
  matches.compare('rank <=', filter.priorityAtLeast === undefined ? undefined : -filter.priorityAtLeast);
  matches.compare('rank >=', filter.priorityAtMost === undefined ? undefined : -filter.priorityAtMost);
  return matches;
}

const termsNaming = ({ user, groups }: Caller): string[] => [
  termOf('forUser', user),
  ...groups.map((group) => termOf('forGroup', group)),
];

/** Of the tasks of a case, one who is only among its people sees those that have one of `theirTerms`. */
function sightCondition(matches: Matches, sight: Sight, theirTerms?: string[]): string {
  const isNarrowed = theirTerms && sight.user !== null && !isEverything(sight);
  const ifAmongPeople = isNarrowed ? matches.termsMatch(anyOf(theirTerms)) : undefined;
  return inSight(sight, { type: 'type', people: 'people', ifAmongPeople }, matches.parameters);
}

function keepInSight(matches: Matches, sight: Sight, theirTerms?: string[]): void {
  matches.where(sightCondition(matches, sight, theirTerms));
  if (sight.of === 'all except') return;
  // The same again, in the words that the index knows. Else one who sees few cases would walk past all the others.
  const asPerson = sight.user === null ? [] : [termOf('person', sight.user)];
  matches.matching(anyOf([...sight.types.map((type) => termOf('type', type)), ...asPerson]));
}

function addCommon(matches: Matches, filter: CommonFilter): void {
  const { search, type, businessKey, person, linkedTo } = filter;
  if (search?.trim()) matches.matching(searchFor(search));
  matches.having({ type, businessKey, person, linkedTo });
  matches.compare('created_at >=', filter.createdFrom);
  matches.compare('created_at <', filter.createdBefore);
  for (const [field, given] of Object.entries(filter)) {
    const [, kind, name] = /^(\w+)\.(.*)$/s.exec(field) ?? [];
    if (name === undefined) continue;
    const values: string[] = [given].flat();
    if (kind === 'label') matches.matching(anyOf(values.map((value) => labelTermOf(name, value))));
    else if (kind === 'people') matches.having({ [`people.${name}`]: values });
    else for (const value of values) compareLabel(matches, name, comparisons[kind as keyof typeof comparisons], value);
  }
}

function compareLabel(matches: Matches, name: string, operator: string, value: string): void {
  const stored = sortKeyIn(`${matches.parameter(`label.${name}`)}::text`);
  const key = sortKeyOf(value);
  const [lowest, beyond] = boundsOfKind(key);
  matches.compare(`${stored} ${operator}`, key);
  if (operator.startsWith('>')) matches.compare(`${stored} <`, beyond);
  else matches.compare(`${stored} >=`, lowest);
}
