export interface CronField {
  readonly min: number;
  readonly max: number;
  /** The names of the values from `min` on. */
  readonly names?: readonly string[];
  /** Spring takes both 0 and 7 for Sunday. */
  readonly zeroIsMax?: boolean;
}

const RANGE = /^(?:\*|(\w+)(?:-(\w+))?|(?=\/))(?:\/(\d+))?$/;

export function parseValue(text: string, { min, max, names = [], zeroIsMax }: CronField): number | undefined {
  if (names.includes(text)) return min + names.indexOf(text);
  const value = Number(text);
  return /^\d+$/.test(text) && value >= (zeroIsMax ? 0 : min) && value <= max ? value : undefined;
}

/** The values of `*`, `5` or `22-2`, each with or without a step such as `/15`. */
export function parseRange(text: string, field: CronField): number[] | undefined {
  const { min, max } = field;
  const [match, fromText, toText, stepText] = RANGE.exec(text) ?? [];
  const from = fromText ? parseValue(fromText, field) : min;
  const impliedTo = fromText && !stepText ? from : max;
  const to = toText ? parseValue(toText, field) : impliedTo;
  const step = Number(stepText ?? 1);
  if (!match || from === undefined || to === undefined || step === 0) return undefined;

  const size = max - min + 1;
  const values = [];
  for (let value = from; value <= (to < from ? to + size : to); value += step) {
    values.push(min + ((value - min + size) % size));
  }
  return values;
}

export function parseList<Item>(text: string, parseItem: (text: string) => Item | undefined): Item[] | undefined {
  const items = text.split(',').map(parseItem);
  return items.every((item) => item !== undefined) ? items : undefined;
}

/** In ascending order. */
export function parseValues(text: string, field: CronField): number[] | undefined {
  const ranges = parseList(text, (item) => parseRange(item, field));
  return ranges && [...new Set(ranges.flat())].sort((a, b) => a - b);
}
