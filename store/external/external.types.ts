/** As Camunda names them. */
export type TypeName =
  'String' | 'Boolean' | 'Short' | 'Integer' | 'Long' | 'Double' | 'Date' | 'Json' | 'Xml' | 'Bytes';

/** What a worker is told that a variable is. JSON alone does not tell a Long from a Double, nor a date from a text. */
export type VariableType = ({ type: TypeName } | { type: 'Object'; objectTypeName: string }) & {
  /** Of the value that a worker wrote. The type says nothing of another kind of value under the same name. */
  kind?: string;
};

/** By the name of the variable, in whatever scope. */
export type VariableTypes = Record<string, VariableType>;

/** A task type whose workers fetch their tasks over HTTP. */
export interface ExternalTaskConfig {
  /**
   * The types in which workers get these variables, where JSON leaves a doubt and the worker casts.
   * Each is one of Camunda's, such as `Double`, or the full name of a Java class, such as `com.acme.Order`.
   */
  variables?: Record<string, TypeName | `${string}.${string}`>;
}

/** Anybody can give any `id`, so a lock belongs to the two together. */
export interface Worker {
  id: string;
  user: string;
}

/** What a task keeps of its workers, from its first fetch on. The latest one's id is its `holder`. */
export interface ExternalWork {
  user: string;
  /** From the latest failure. */
  retries?: number;
  errorMessage?: string;
  errorDetails?: string;
}
