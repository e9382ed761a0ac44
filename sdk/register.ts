/**
 * `caseline types` adds what it finds in a project's models and contracts to this interface. While it is empty, every
 * name and every field is accepted.
 */
// biome-ignore lint/suspicious/noEmptyInterface: the generated file merges into it.
export interface Register {}

/** One part of the register, or what stands in for it in a project without generated types. */
export type Registered<Part extends string, Otherwise> = Register extends Record<Part, infer Given> ? Given : Otherwise;
