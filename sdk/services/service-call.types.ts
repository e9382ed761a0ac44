import type { Variables } from '../../engine/json.js';
import type { Task, TaskResult } from '../../streams/worker/handler.types.js';
import type { Outgoing } from '../outgoing.types.js';
import type { Registered } from '../register.js';

/** What an assembler is given. It has no credentials: the call signs in by itself. */
export type ServiceTask<Input = Variables> = Omit<Task<Input>, 'credentials'>;

/** What `request` returns. For SOAP, `body` holds the message's fields and `headers` its header elements. */
export interface ServiceRequest {
  path?: Record<string, unknown>;
  query?: Record<string, unknown>;
  headers?: Record<string, unknown>;
  body?: unknown;
}

/** What came with a reply's body. */
export interface ServiceResponse {
  status: number;
  /** By their names in lowercase. */
  headers: Record<string, string>;
}

/** An answer that is no success. */
export interface ServiceRefusal extends ServiceResponse {
  /** Unchecked: its JSON, `{ reason, detail }` for a SOAP fault, or else its text. */
  body: unknown;
  /** The names of a SOAP fault, the most telling first: the elements of its detail, its subcodes, its code. */
  faults: string[];
}

/** The code of a BPMN error; whether to retry or raise an incident; or a function that ends the task as a handler would. */
type Reaction<Input, Output, ErrorCode extends string> =
  ErrorCode | { retry: boolean } | ((refusal: ServiceRefusal, task: ServiceTask<Input>) => TaskResult<Output>);

interface CallOf<Service, Operation, Reply, Input, Output, ErrorCode extends string> {
  /** One of the config's `services` that has a `contract`. */
  service: Service;
  /** Its `operationId`, its method and path if it has none (`GET /owners/{id}`), or its name in the WSDL. */
  operation: Operation;
  /** Makes the task's result from the reply. Without it nothing is stored. */
  reply?: (body: Reply, task: ServiceTask<Input>, response: ServiceResponse) => TaskResult<Output>;
  /** By status (`402`), range (`'4xx'`) or name of a SOAP fault. The most exact one counts. */
  errors?: Record<string | number, Reaction<Input, Output, ErrorCode>>;
  /** Where these tasks go unless the model names a pool. By default `backend`. */
  pool?: string;
  /** How many of these one worker process runs at once. By default as many as it has room for. */
  concurrency?: number;
  /** How long the call may take, in place of the service's `timeoutMs`. */
  timeoutMs?: number;
}

interface Assembling<Input, Request> {
  /** Makes the request from the task. Only an operation that requires nothing can do without it. */
  request: (task: ServiceTask<Input>) => Outgoing<Request> | Promise<Outgoing<Request>>;
}

type AssemblerOf<Input, Request> =
  Record<string, never> extends Request ? Partial<Assembling<Input, Request>> : Assembling<Input, Request>;

/** A call as it runs, whatever its contract. */
export type UntypedCall = CallOf<string, string, Variables, Variables, Variables, string> &
  Partial<Assembling<Variables, ServiceRequest>>;

type Contracts = Registered<'services', Record<string, Record<string, { request: ServiceRequest; reply: Variables }>>>;

/** A task type that calls an operation of a service, in place of a handler. */
export type ServiceCall<Input = Variables, Output = Input, ErrorCode extends string = string> = {
  [Service in keyof Contracts]: {
    [Name in keyof Contracts[Service]]: Contracts[Service][Name] extends { request: infer Request; reply: infer Reply }
      ? CallOf<Service, Name, Reply, Input, Output, ErrorCode> & AssemblerOf<Input, Request>
      : never;
  }[keyof Contracts[Service]];
}[keyof Contracts];
