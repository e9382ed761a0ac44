/** Which cases someone may see, or use some other right on. `Access.sight` makes it. */
export interface Sight {
  /** Every case of only these types, or of all types except these. */
  of: 'only' | 'all except';
  types: string[];
  /** Besides, the cases whose people name this user. */
  user: string | null;
}

/** What rights depend on. */
export interface Guarded {
  type: string;
  people?: Record<string, string[]> | null;
}

export const guardedOf = ({ type, metadata }: { type: string; metadata: Pick<Guarded, 'people'> }): Guarded => ({
  type,
  people: metadata.people,
});

export const everything: Sight = { of: 'all except', types: [], user: null };

export const isEverything = ({ of, types }: Sight): boolean => of === 'all except' && types.length === 0;

export const hasNoType = ({ of, types }: Sight): boolean => of === 'only' && types.length === 0;

const hasType = ({ of, types }: Sight, type: string): boolean => types.includes(type) === (of === 'only');

export const covers = (sight: Sight, { type, people }: Guarded): boolean =>
  hasType(sight, type) || Object.values(people ?? {}).some((users) => users.some((user) => user === sight.user));

export interface SightColumns {
  type: string;
  /** A `jsonb` object, from each part in the case to its users. */
  people: string;
  /** What else must hold for a row that is seen only as one of the case's people. */
  ifAmongPeople?: string;
}

/** The users of `people` as one `jsonb` array. A GIN index on this, `where people is not null`, serves `inSight`. */
const usersIn = (people: string): string => `jsonb_path_query_array(${people}, '$.*[*]')`;

/** `covers` as an SQL condition. It appends its values to the statement's `parameters`. */
export function inSight(sight: Sight, { type, people, ifAmongPeople }: SightColumns, parameters: unknown[]): string {
  if (isEverything(sight)) return 'true';
  const ways: string[] = [];
  if (!hasNoType(sight)) {
    ways.push(`${type} ${sight.of === 'only' ? '= any' : '<> all'}($${parameters.push(sight.types)}::text[])`);
  }
  if (sight.user !== null) {
    const isNamed = `${people} is not null and ${usersIn(people)} ? $${parameters.push(sight.user)}::text`;
    ways.push(ifAmongPeople ? `${isNamed} and (${ifAmongPeople})` : isNamed);
  }
  return `(${ways.join(' or ') || 'false'})`;
}

/** Leaves people aside: every case of this type is in sight. */
export const typeInSight = (sight: Sight, type: string, parameters: unknown[]): string =>
  inSight({ ...sight, user: null }, { type, people: 'null' }, parameters);

export const caseColumns = { type: 'cases.type', people: `(cases.metadata -> 'people')` };

/** The same for a row that belongs to the case with this id. */
export function caseInSight(sight: Sight, caseId: string, parameters: unknown[], ifAmongPeople?: string): string {
  if (isEverything(sight)) return 'true';
  const condition = inSight(sight, { ...caseColumns, ifAmongPeople }, parameters);
  return `exists (select from caseline.cases where cases.id = ${caseId} and ${condition})`;
}
