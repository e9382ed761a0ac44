import type { JsonSchema } from '../contracts/contract.js';

export const instanceUri = 'http://www.w3.org/2001/XMLSchema-instance';

/** The field that says which of a type's subtypes a value has. */
export const typeKey = '$type';
/** The field for the text of an element that also has attributes. */
export const textKey = 'value';

/** What an XML Schema type means for JSON. */
export type Shape = Simple | Complex;

/** One whose schema has no `type` is `xs:anyType`. */
export interface Simple {
  kind: 'simple';
  schema: JsonSchema;
}

export interface Complex {
  kind: 'complex';
  /** Absent for an anonymous type. */
  name?: { uri: string; local: string };
  isAbstract?: boolean;
  isDerived?: boolean;
  /** In the order in which they are written. */
  fields: Field[];
  text?: Simple;
  /** It may hold elements that it does not name. */
  isOpen?: boolean;
  /** At any remove. */
  subtypes(): Complex[];
}

/** An element or an attribute. */
export interface Field {
  /** In JSON. */
  key: string;
  name: string;
  uri: string;
  isAttribute?: boolean;
  isRequired: boolean;
  isList?: boolean;
  isNillable?: boolean;
  /** Alike for the elements of a sequence that repeats as a whole. */
  round?: object;
  /** A function, since a type may hold itself. */
  shape(): Shape;
}

export const holding = (fields: Field[]): Complex => ({ kind: 'complex', fields, subtypes: () => [] });
