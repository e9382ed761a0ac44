// Writes TypeScript's types as text. Users' names and descriptions enter it only through `literal` and `comment`.

/** One part of the generated file: types, and the members of the register that use them. */
export interface Contribution {
  declarations: string[];
  members: string[];
}

export const literal = (value: unknown): string => JSON.stringify(value);

export const comment = (text: unknown): string =>
  typeof text === 'string' && text.trim()
    ? `/** ${text.trim().replace(/\s+/g, ' ').replaceAll('*/', '*\\/')} */\n`
    : '';

export const member = (name: string, type: string, isOptional = false): string =>
  `${/^[A-Za-z_]\w*$/.test(name) ? name : literal(name)}${isOptional ? '?' : ''}: ${type};`;

export function block(members: string[]): string {
  const line = members.join(' ').replace(/;$/, '');
  if (line.length <= 90 && !line.includes('\n')) return line ? `{ ${line} }` : '{}';
  return `{\n${members.join('\n').replace(/^/gm, '  ')}\n}`;
}

/** An object with a member for each entry, sorted so that moving things about in a model changes nothing. */
export const table = (entries: Iterable<readonly [name: string, type: string]>): string =>
  block([...entries].sort(([one], [other]) => (one < other ? -1 : 1)).map(([name, type]) => member(name, type)));

export const union = (types: string[]): string => [...new Set(types)].join(' | ') || 'never';

export const unionOfNames = (names: Iterable<string>): string => union([...names].sort().map(literal));

/** Brackets do no harm where they are not needed, so any bar outside a block gets them. */
export const grouped = (type: string): string => (/^\S.*[|&]/m.test(type) ? `(${type})` : type);

export function intersection(types: string[]): string {
  const distinct = [...new Set(types)];
  return (distinct.length > 1 ? distinct.map(grouped) : distinct).join(' & ');
}

/** Gives out identifiers, each once. */
export class Identifiers {
  readonly #taken: Set<string>;

  constructor(reserved: string[]) {
    this.#taken = new Set(reserved);
  }

  /** `order-entry` and `dossier` give `OrderEntryDossier`. */
  from(...parts: string[]): string {
    const words = parts.join(' ').match(/[\p{L}\d]+/gu) ?? [];
    const base = words.map((word) => word.replace(/^./u, (first) => first.toUpperCase())).join('');
    const wanted = /^\p{L}/u.test(base) ? base : `_${base}`;
    let name = wanted;
    for (let count = 2; this.#taken.has(name); count++) name = `${wanted}${count}`;
    this.#taken.add(name);
    return name;
  }
}
