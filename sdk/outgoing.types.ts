import type { Json, Variables } from '../engine/json.js';

/**
 * What may be handed in as `Data`, which is more than is ever read as it: a readonly list, and where any JSON will do,
 * a field that is undefined or a value whose type is an interface. TypeScript lets only `object` admit the last.
 */
export type Outgoing<Data> = [Json] extends [Data] ? Json | object : Each<Data>;

type Each<Data> = Data extends readonly (infer Item)[]
  ? readonly Outgoing<Item>[]
  : Data extends object
    ? [string, Variables] extends [keyof Data, Data]
      ? AnyFields
      : { [Name in keyof Data]: Outgoing<Data[Name]> }
    : Data;

type AnyFields = { [name: string]: Json | object | undefined } | object;
