import type { Json, Variables } from '../../../engine/json.js';

/** Of draft 2020-12. Its only refs are `#/definitions/<name>`, and each name is an identifier. */
export type JsonSchema = Variables;

/** What a service offers, alike for OpenAPI and WSDL. */
export interface Contract {
  protocol: 'http' | 'soap';
  /** Every file that it was read from. */
  files: string[];
  definitions: Record<string, JsonSchema>;
  operations: Map<string, Operation>;
}

export interface Operation {
  summary?: string;
  /** Of what an assembler returns. */
  request: JsonSchema;
  /** Of the body of a success. */
  reply: JsonSchema;
  /** Why it cannot be called. Completes "It cannot be called, because …". */
  obstacle?: string;
  /** Takes a request that fits its schema. Throws `Unfit`. */
  write(request: Variables): WireRequest;
  /** Throws `Unfit`. */
  read(response: WireResponse): Answer;
}

/** It has no host, so neither a contract nor a case can choose one. */
export interface WireRequest {
  method: string;
  /** Encoded. It is added to the path of the service's address. */
  path: string;
  /** Encoded, without the `?`. */
  query: string;
  headers: Record<string, string>;
  body?: string | Uint8Array | FormData;
}

export interface WireResponse {
  status: number;
  contentType: string;
  bytes: Uint8Array;
}

export type Answer =
  | { kind: 'reply'; body: Json }
  /** `mayPass` is set where the protocol knows better than the status whether to try again. */
  | { kind: 'refusal'; body: Json; faults: string[]; mayPass?: boolean };

/** A request or a reply is not as the contract has it. The message says where and how, and quotes no value. */
export class Unfit extends Error {
  override readonly name = 'Unfit';
}

/** The message completes "The contract … cannot be used: …". */
export class UnusableContract extends Error {
  override readonly name = 'UnusableContract';
}
