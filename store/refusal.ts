import type { Failure, Json } from '../engine/index.js';

export type RefusalCode =
  | 'API_KEY_NOT_FOUND'
  | 'AUDIT_NOT_STORED'
  | 'BATCH_ENDED'
  | 'BATCH_NOT_FOUND'
  | 'BATCH_TOO_LARGE'
  | 'BODY_MALFORMED'
  | 'BODY_TOO_LARGE'
  | 'HEADERS_TOO_LARGE'
  | 'REQUEST_TIMED_OUT'
  | 'CASE_ACTIVE'
  | 'CASE_ARCHIVED'
  | 'CASE_ERASED'
  | 'CASE_HAS_INCIDENT'
  | 'CASE_LOCKED'
  | 'CASE_NOT_ACTIVE'
  | 'CASE_NOT_FOUND'
  | 'CASE_ON_HOLD'
  | 'CASE_PAUSED'
  | 'CASE_TYPE_NOT_FOUND'
  | 'COMMAND_NEEDED'
  | 'COMMAND_NOT_FOUND'
  | 'COMMAND_OUTDATED'
  | 'COMMAND_REFUSED'
  | 'CURSOR_INVALID'
  | 'COMMENT_NOT_FOUND'
  | 'DATABASE_UNAVAILABLE'
  | 'DATA_NOT_STORABLE'
  | 'DATA_TOO_LARGE'
  | 'DEAD_LETTER_NOT_FOUND'
  | 'DECISION_NOT_FOUND'
  | 'DEAD_LETTER_NOT_OPEN'
  | 'DOSSIER_CHANGED'
  | 'DOSSIER_INVALID'
  | 'ERROR_NOT_CAUGHT'
  | 'ESCALATION_NOT_CAUGHT'
  | 'FORM_INVALID'
  | 'HOLD_NOT_FOUND'
  | 'IDEMPOTENCY_KEY_REUSED'
  | 'INCIDENT_NOT_FOUND'
  | 'INCIDENT_RESOLVED'
  | 'INTERNAL_ERROR'
  | 'LEASE_NOT_RENEWABLE'
  | 'LINKED_CASE_NOT_FOUND'
  | 'MEDIA_TYPE_UNSUPPORTED'
  | 'MESSAGE_NOT_AWAITED'
  | 'MESSAGE_NOT_BUFFERED'
  | 'MESSAGE_NOT_FOUND'
  | 'MESSAGE_NOT_LOST'
  | 'METADATA_DERIVED'
  | 'MIGRATION_REFUSED'
  | 'MODEL_INVALID'
  | 'MOVE_REFUSED'
  | 'NOT_ALLOWED'
  | 'NOT_READY'
  | 'NOT_SIGNED_IN'
  | 'OVERLOADED'
  | 'PATCH_FAILED'
  | 'PHASE_NOT_OPEN'
  | 'PRECONDITION_FAILED'
  | 'PRECONDITION_REQUIRED'
  | 'PROVIDER_UNAVAILABLE'
  | 'REPLY_GONE'
  | 'REQUEST_INVALID'
  | 'ROUTE_NOT_FOUND'
  | 'STEP_REFUSED'
  | 'TASK_NOT_FOR_PEOPLE'
  | 'TASK_NOT_FOUND'
  | 'TASK_NOT_ONE_OFF'
  | 'TASK_NOT_OPEN'
  | 'TASK_NOT_STARTED'
  | 'TASK_STARTED'
  | 'TASK_TYPE_NOT_FOUND'
  | 'TOO_MANY_PARKED'
  | 'TOO_MANY_TASKS';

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

export const messageNotFound = (id: string): Refusal =>
  new Refusal('MESSAGE_NOT_FOUND', `There is no message ${id}.`, 'Use its messageId. GET /v1/messages lists them.');

export const batchNotFound = (id: string): Refusal =>
  new Refusal('BATCH_NOT_FOUND', `There is no batch ${id}.`, 'Check the id. GET /v1/batches lists them.');

export const deadLetterNotFound = (id: string): Refusal =>
  new Refusal(
    'DEAD_LETTER_NOT_FOUND',
    `There is no dead letter ${id}.`,
    'Check the id. GET /v1/dead-letters lists them.',
  );

export const caseTypeNotFound = (type: string): Refusal =>
  new Refusal(
    'CASE_TYPE_NOT_FOUND',
    `No case type "${type}" is deployed.`,
    'The type is the id of a process in a deployed model. GET /v1/case-types lists them.',
  );

export const versionNotFound = (type: string, version: number, latest: number): Refusal =>
  new Refusal('CASE_TYPE_NOT_FOUND', `Case type "${type}" has no version ${version}.`, `Its latest is ${latest}.`);
