// avsc trusts the counts in the bytes, so a few damaged ones can make it fill the memory. It also throws on a long id,
// and wraps some unions but not others. That will do for our own contracts, but not for what anyone may write.

type Schema = string | Schema[] | ComplexSchema;

interface ComplexSchema {
  type: Schema;
  name?: string;
  namespace?: string;
  fields?: { name: string; type: Schema }[];
  symbols?: string[];
  items?: Schema;
  values?: Schema;
  size?: number;
  logicalType?: string;
  scale?: number;
}

type Read = (input: Input) => unknown;

/** Nulls and empty records take no bytes, so the length of the input is no bound on their number. */
const mostItems = 1_000_000;
/** Nor do the names of fields and symbols, which are written out each time. */
const mostNameCharacters = 32_000_000;
const mostDepth = 500;
const longestDecimalBytes = 64;

class Input {
  readonly #bytes: Buffer;
  #at = 0;
  #items = 0;
  #nameCharacters = 0;
  #depth = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  get isAtEnd(): boolean {
    return this.#at === this.#bytes.length;
  }

  take(length: number): Buffer {
    const start = this.#at;
    this.#at += length;
    if (length < 0 || this.#at > this.#bytes.length) throw new Error('it ends too early.');
    return this.#bytes.subarray(start, this.#at);
  }

  long(): bigint {
    for (let zigzag = 0n, shift = 0n; shift < 70n; shift += 7n) {
      const byte = this.#bytes[this.#at++];
      if (byte === undefined) throw new Error('it ends too early.');
      zigzag |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80) return (zigzag >> 1n) ^ -(zigzag & 1n);
    }
    throw new Error('a number has too many bytes.');
  }

  bytes(): Buffer {
    return this.take(Number(this.long()));
  }

  oneOf<Choice>(choices: Choice[]): Choice {
    const choice = choices[Number(this.long())];
    if (choice === undefined) throw new Error('it picks a branch or symbol that the schema lacks.');
    return choice;
  }

  count(items: number): void {
    this.#items += items;
    if (this.#items > mostItems) throw new Error(`it has more than ${mostItems} items and fields.`);
  }

  name(name: string): string {
    this.#nameCharacters += name.length;
    if (this.#nameCharacters <= mostNameCharacters) return name;
    throw new Error(`its fields and symbols come to more than ${mostNameCharacters} characters.`);
  }

  /** Only a named type can hold itself. */
  nested(read: Read): unknown {
    if (++this.#depth > mostDepth) throw new Error(`it is nested more than ${mostDepth} levels deep.`);
    const value = read(this);
    this.#depth--;
    return value;
  }

  items<Item>(read: (input: Input) => Item): Item[] {
    const items: Item[] = [];
    for (let count = Number(this.long()); count !== 0; count = Number(this.long())) {
      // A negative count is followed by the block's size.
      if (count < 0) this.long();
      this.count(Math.abs(count));
      for (let left = Math.abs(count); left > 0; left--) items.push(read(this));
    }
    return items;
  }
}

const finiteOrText = (number: number): number | string => (Number.isFinite(number) ? number : `${number}`);
const exactOrText = (long: bigint): number | string => (Number.isSafeInteger(Number(long)) ? Number(long) : `${long}`);

const primitives: Record<string, Read> = {
  null: () => null,
  boolean: (input) => input.take(1)[0] !== 0,
  int: (input) => exactOrText(input.long()),
  long: (input) => exactOrText(input.long()),
  float: (input) => finiteOrText(input.take(4).readFloatLE()),
  double: (input) => finiteOrText(input.take(8).readDoubleLE()),
  bytes: (input) => input.bytes().toString('base64'),
  string: (input) => input.bytes().toString(),
};

function textOfBinary(bytes: Buffer, { logicalType, scale = 0 }: ComplexSchema): string {
  if (logicalType !== 'decimal' || bytes.length > longestDecimalBytes || scale > 3 * longestDecimalBytes) {
    return bytes.toString('base64');
  }
  const unscaled = BigInt.asIntN(bytes.length * 8, BigInt(`0x0${bytes.toString('hex')}`));
  const digits = `${unscaled < 0n ? -unscaled : unscaled}`.padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits}`;
}

/**
 * Reads values of the last schema, which may use the names that the others define. A union gives its branch's value.
 * What JSON has no exact form for is text: a long beyond 2^53 and a decimal in digits, other bytes in base64.
 */
export function avroAsJson(schemas: Schema[]): (body: Buffer) => unknown {
  const named = new Map(Object.entries(primitives));
  const fullName = (name: string, space: string): string => (name.includes('.') || !space ? name : `${space}.${name}`);

  function compile(schema: Schema, outerSpace: string): Read {
    if (typeof schema === 'string') {
      const read = named.get(fullName(schema, outerSpace)) ?? named.get(schema);
      if (!read) throw new Error(`its schema uses the unknown type "${schema}".`);
      return read;
    }
    if (Array.isArray(schema)) {
      const branches = schema.map((branch) => compile(branch, outerSpace));
      return (input) => input.oneOf(branches)(input);
    }
    if (schema.name === undefined) return compileComplex(schema, outerSpace);
    const name = fullName(schema.name, schema.namespace ?? outerSpace);
    // Named before it is compiled, because a record may hold itself.
    named.set(name, (input) => input.nested(read));
    const read = compileComplex(schema, name.split('.').slice(0, -1).join('.'));
    return read;
  }

  function compileComplex(schema: ComplexSchema, space: string): Read {
    const { type, fields = [], symbols = [], items = [], values = [], size = 0 } = schema;
    switch (type) {
      case 'record': {
        const reads = fields.map((field) => ({ name: field.name, read: compile(field.type, space) }));
        return (input) => {
          input.count(reads.length);
          return Object.fromEntries(reads.map(({ name, read }) => [input.name(name), read(input)]));
        };
      }
      case 'array': {
        const read = compile(items, space);
        return (input) => input.items(read);
      }
      case 'map': {
        const read = compile(values, space);
        return (input) => Object.fromEntries(input.items(() => [input.bytes().toString(), read(input)]));
      }
      case 'enum':
        return (input) => input.name(input.oneOf(symbols));
      case 'fixed':
        return (input) => textOfBinary(input.take(size), schema);
      case 'bytes':
        return (input) => textOfBinary(input.bytes(), schema);
      default:
        return compile(type, space);
    }
  }

  const read = schemas.map((schema) => compile(schema, '')).at(-1) as Read;
  return (body) => {
    const input = new Input(body);
    const value = read(input);
    if (!input.isAtEnd) throw new Error('bytes are left over.');
    return value;
  };
}
