/** What a DMN file adds to FEEL. A process has none of this. */
export interface Declared {
  /** Names such as `Date of birth` and `pre-tax`, which the parser would take for several. */
  readonly phrases: ReadonlySet<string>;
  /** They hide FEEL's own functions of the same name. */
  readonly functions: ReadonlySet<string>;
  /** Names that may hold a function. They hide only the project's. */
  readonly values: ReadonlySet<string>;
  /** For each, the variable `typeTestOf(type)` must hold a function. */
  readonly types: ReadonlySet<string>;
}

export const NOTHING_DECLARED: Declared = {
  phrases: new Set(),
  functions: new Set(),
  values: new Set(),
  types: new Set(),
};

export const typeTestOf = (type: string): string => `instance of ${type}`;

/** How long a path may be before the phrase at its end. */
const PATH_DEPTH = 3;

/** What the parser must be told to read the phrases in this source, as variables and as fields. */
export function phrasesIn(source: string, { phrases }: Declared): Record<string, unknown> {
  const text = source.replace(/\s+/g, ' ');
  const used = [...phrases].filter((phrase) => text.includes(phrase));
  if (used.length === 0) return {};
  const names = [...new Set([...used, ...(text.match(/(?<![\p{L}\p{N}_])[\p{L}_][\p{L}\p{N}_]*(?=\.)/gu) ?? [])])];
  const shapeOf = (depth: number): Record<string, unknown> => {
    const inner = depth > 0 ? shapeOf(depth - 1) : 1;
    return Object.fromEntries(names.map((name) => [name, inner]));
  };
  return shapeOf(PATH_DEPTH);
}
