import type { Json } from '../engine/json.js';

// TypeScript refuses a field too many in an object that is written in place, but not in one that a function returns. So a
// handler's misspelt optional field would compile. These types find such fields in what was inferred for an argument.

/** The compiler's message shows this type, and so the name. */
interface NoSuchName<Name> {
  readonly 'is not in the models, schemas or contracts': Name;
}

type Fitting<Given, Wanted> = Wanted extends unknown ? ([Given] extends [Wanted] ? Wanted : never) : never;
type KeysOf<Union> = Union extends unknown ? keyof Union : never;
type At<Union, Key> = Union extends unknown ? (Key extends keyof Union ? Union[Key] : never) : never;
type Returned<Union> = Union extends (...parameters: never) => infer Result ? Result : never;

type TakesAnyJson<Wanted> = unknown extends Wanted
  ? true
  : [Json, string] extends [Wanted, KeysOf<Wanted>]
    ? true
    : false;

type Marked<Given, Wanted> =
  TakesAnyJson<Wanted> extends true ? Given : Given extends object ? Inside<Given, Fitting<Given, Wanted>> : Given;

type Inside<Given, Wanted> = Given extends (...parameters: infer Parameters) => infer Result
  ? (...parameters: Parameters) => Marked<Result, Returned<Wanted>>
  : [KeysOf<Wanted>] extends [never]
    ? Given
    : Given extends Promise<infer Result>
      ? Promise<Marked<Result, Awaited<Wanted>>>
      : Given extends readonly (infer Item)[]
        ? readonly Marked<Item, At<Wanted, number>>[]
        : string extends keyof Given
          ? Given
          : {
              [Key in keyof Given]: Key extends KeysOf<Wanted> | symbol
                ? Marked<Given[Key], At<Wanted, Key>>
                : NoSuchName<Key> | undefined;
            };

/** `Given`, if at no depth it has a field that `Wanted` lacks. What does not fit at all is inferred as `Wanted` itself. */
export type Exact<Given, Wanted> = Given & NoInfer<Wanted extends Given ? unknown : Marked<Given, Wanted>>;
