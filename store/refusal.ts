import type { Failure, Json } from '../engine/index.js';

export type RefusalCode =
  | 'BODY_MALFORMED'
  | 'BODY_TOO_LARGE'
  | 'CASE_NOT_FOUND'
  | 'CASE_TYPE_NOT_FOUND'
  | 'DATABASE_UNAVAILABLE'
  | 'DATA_NOT_STORABLE'
  | 'DATA_TOO_LARGE'
  | 'IDEMPOTENCY_KEY_REUSED'
  | 'INCIDENT_NOT_FOUND'
  | 'INCIDENT_RESOLVED'
  | 'INTERNAL_ERROR'
  | 'MEDIA_TYPE_UNSUPPORTED'
  | 'MODEL_INVALID'
  | 'NOT_READY'
  | 'NOT_SIGNED_IN'
  | 'REQUEST_INVALID'
  | 'ROUTE_NOT_FOUND'
  | 'TASK_NOT_FOR_PEOPLE'
  | 'TASK_NOT_FOUND'
  | 'TASK_NOT_OPEN';

/** A request that cannot be granted. It is thrown before anything is changed, so the rest of its batch can commit. */
export class Refusal extends Error implements Failure {
  readonly code: RefusalCode;
  readonly fix: string;
  readonly details: Record<string, Json>;

  constructor(code: RefusalCode, message: string, fix: string, details: Record<string, Json> = {}) {
    super(message);
    this.code = code;
    this.fix = fix;
    this.details = details;
  }
}

export const caseNotFound = (id: string): Refusal =>
  new Refusal('CASE_NOT_FOUND', `There is no case ${id}.`, 'Check the id. GET /v1/cases lists the cases.');

export const taskNotFound = (id: string): Refusal =>
  new Refusal('TASK_NOT_FOUND', `There is no task ${id}.`, 'Check the id. GET /v1/tasks lists the open tasks.');

export const incidentNotFound = (id: string): Refusal =>
  new Refusal('INCIDENT_NOT_FOUND', `There is no incident ${id}.`, 'Check the id. GET /v1/incidents lists them.');
