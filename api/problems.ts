import { maxHeaderSize, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import type { ConnectionError, FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import Type from 'typebox';
import { DatabaseUnavailable } from '../store/database/errors.js';
import { Refusal, type RefusalCode } from '../store/refusal.js';
import { traceIdOf } from '../store/telemetry/traceparent.js';
import { camundaErrorOf, speaksCamunda } from './external/dialect.js';

const statusOf: Record<RefusalCode, number> = {
  BODY_MALFORMED: 400,
  REQUEST_INVALID: 400,
  CURSOR_INVALID: 400,
  DATA_NOT_STORABLE: 400,
  NOT_SIGNED_IN: 401,
  NOT_ALLOWED: 403,
  API_KEY_NOT_FOUND: 404,
  BATCH_NOT_FOUND: 404,
  CASE_NOT_FOUND: 404,
  CASE_TYPE_NOT_FOUND: 404,
  COMMAND_NOT_FOUND: 404,
  COMMENT_NOT_FOUND: 404,
  DEAD_LETTER_NOT_FOUND: 404,
  DECISION_NOT_FOUND: 404,
  HOLD_NOT_FOUND: 404,
  INCIDENT_NOT_FOUND: 404,
  MESSAGE_NOT_FOUND: 404,
  ROUTE_NOT_FOUND: 404,
  TASK_NOT_FOUND: 404,
  TASK_TYPE_NOT_FOUND: 404,
  REQUEST_TIMED_OUT: 408,
  AUDIT_NOT_STORED: 409,
  BATCH_ENDED: 409,
  CASE_ACTIVE: 409,
  CASE_HAS_INCIDENT: 409,
  CASE_LOCKED: 409,
  CASE_NOT_ACTIVE: 409,
  CASE_ON_HOLD: 409,
  CASE_PAUSED: 409,
  COMMAND_NEEDED: 409,
  COMMAND_OUTDATED: 409,
  COMMAND_REFUSED: 409,
  DEAD_LETTER_NOT_OPEN: 409,
  DOSSIER_CHANGED: 409,
  INCIDENT_RESOLVED: 409,
  LEASE_NOT_RENEWABLE: 409,
  MESSAGE_NOT_AWAITED: 409,
  MESSAGE_NOT_BUFFERED: 409,
  MESSAGE_NOT_LOST: 409,
  PATCH_FAILED: 409,
  PHASE_NOT_OPEN: 409,
  TASK_NOT_FOR_PEOPLE: 409,
  TASK_NOT_ONE_OFF: 409,
  TASK_NOT_OPEN: 409,
  TASK_NOT_STARTED: 409,
  TASK_STARTED: 409,
  TOO_MANY_TASKS: 409,
  CASE_ARCHIVED: 410,
  CASE_ERASED: 410,
  REPLY_GONE: 410,
  PRECONDITION_FAILED: 412,
  BATCH_TOO_LARGE: 413,
  BODY_TOO_LARGE: 413,
  DATA_TOO_LARGE: 413,
  MEDIA_TYPE_UNSUPPORTED: 415,
  DOSSIER_INVALID: 422,
  ERROR_NOT_CAUGHT: 422,
  ESCALATION_NOT_CAUGHT: 422,
  FORM_INVALID: 422,
  IDEMPOTENCY_KEY_REUSED: 422,
  LINKED_CASE_NOT_FOUND: 422,
  METADATA_DERIVED: 422,
  MIGRATION_REFUSED: 409,
  MOVE_REFUSED: 409,
  MODEL_INVALID: 422,
  STEP_REFUSED: 422,
  PRECONDITION_REQUIRED: 428,
  OVERLOADED: 429,
  TOO_MANY_PARKED: 429,
  HEADERS_TOO_LARGE: 431,
  INTERNAL_ERROR: 500,
  DATABASE_UNAVAILABLE: 503,
  NOT_READY: 503,
  PROVIDER_UNAVAILABLE: 503,
};

const Problem = Type.Object(
  {
    status: Type.Integer(),
    title: Type.String(),
    code: Type.Enum(Object.keys(statusOf), { description: 'Stable: programs may branch on it. More will be added.' }),
    detail: Type.String({ description: 'The cause.' }),
    fix: Type.String({ description: 'What to do about it.' }),
  },
  { additionalProperties: true },
);

/** For every route's `response`. */
export const problems = {
  default: { description: 'A problem', content: { 'application/problem+json': { schema: Problem } } },
};

/** The one error handler: whatever went wrong leaves as `application/problem+json`, or as Camunda's error. */
export function sendProblem(error: Error, request: FastifyRequest, reply: FastifyReply): void {
  const refusal = refusalFor(error, request);
  const { code, message } = refusal;
  const status = statusOf[code];
  request.audit?.noteRefused(code);
  if (status === 401) reply.header('www-authenticate', challengeTo(request, message));
  if (status === 429) reply.header('retry-after', 5);
  if (status === 503) reply.header('retry-after', 1);
  if (speaksCamunda(request)) {
    const theirs = camundaErrorOf(status, refusal);
    reply.code(theirs.status).type('application/json').send(JSON.stringify(theirs.body));
  } else reply.code(status).type('application/problem+json').send(problemText(refusal));
}

function problemText({ code, message, fix, details }: Refusal): string {
  const status = statusOf[code];
  return JSON.stringify({ status, title: STATUS_CODES[status], code, detail: message, fix, ...details });
}

/** For what Node could not read as a request, so that there is only a socket to answer on. */
export function sendProblemOnSocket(error: ConnectionError, socket: Socket): void {
  if (socket.writable) {
    const refusal = refusalOfUnread(error);
    const [status, body] = [statusOf[refusal.code], problemText(refusal)];
    const headers = `Content-Type: application/problem+json\r\nContent-Length: ${Buffer.byteLength(body)}`;
    socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n${headers}\r\n\r\n${body}`);
  }
  socket.destroy();
}

function refusalOfUnread({ code, message }: ConnectionError): Refusal {
  switch (code) {
    case 'HPE_HEADER_OVERFLOW':
      return new Refusal(
        'HEADERS_TOO_LARGE',
        `The path, the query and the headers take over ${maxHeaderSize} bytes.`,
        'Use fewer filters, or a smaller token.',
      );
    case 'ERR_HTTP_REQUEST_TIMEOUT':
      return new Refusal('REQUEST_TIMED_OUT', 'The request did not arrive in time.', 'Send it again.');
    default:
      return new Refusal('REQUEST_INVALID', `The request is no valid HTTP. ${message}.`, 'Correct the request.');
  }
}

/** As RFC 6750 has it. Its description may hold neither quotes nor anything beyond ASCII. */
function challengeTo(request: FastifyRequest, cause: string): string {
  if (!/^Bearer /i.test(request.headers.authorization ?? ''))
    return speaksCamunda(request) ? 'Basic realm="Caseline", Bearer' : 'Bearer';
  return `Bearer error="invalid_token", error_description="${cause.replace(/["\\]|[^ -~]/g, '')}"`;
}

function refusalFor(error: Error, request: FastifyRequest): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof DatabaseUnavailable) {
    request.log.warn(idsOf(request), error.message);
    if (error.lacksSetup) {
      return new Refusal(
        'DATABASE_UNAVAILABLE',
        'The database lacks a table.',
        'Have an operator run "caseline setup".',
      );
    }
    return new Refusal(
      'DATABASE_UNAVAILABLE',
      'The database cannot be reached. The request may or may not have been applied.',
      'Send it again with the same Idempotency-Key.',
    );
  }
  const { statusCode = 500 } = error as FastifyError;
  if (statusCode === 413) return bodyTooLarge(request);
  if (statusCode === 415) {
    return new Refusal(
      'MEDIA_TYPE_UNSUPPORTED',
      `This route takes JSON, and the body was sent as "${request.headers['content-type'] ?? ''}".`,
      'Add the header "Content-Type: application/json".',
    );
  }
  if (statusCode < 500) return new Refusal('REQUEST_INVALID', error.message, 'Correct the request.');
  request.log.error({ ...idsOf(request), err: error }, 'A request failed.');
  return new Refusal('INTERNAL_ERROR', 'The request failed on the server.', `Look for ${request.id} in its log.`);
}

const idsOf = (req: FastifyRequest) => ({ req, caseId: req.audit?.caseId, traceId: traceIdOf(req) });

function bodyTooLarge({ routeOptions: { bodyLimit, config } }: FastifyRequest): Refusal {
  const setting = config.bodyLimitSetting ?? 'CASELINE_MAX_DOSSIER_BYTES';
  return new Refusal('BODY_TOO_LARGE', `The body is over ${bodyLimit} bytes.`, `Send less, or raise ${setting}.`);
}

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The setting from which the route's body limit follows, if not the dossier's. */
    bodyLimitSetting?: string;
  }
}
