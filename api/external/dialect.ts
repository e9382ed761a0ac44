import type { FastifyRequest } from 'fastify';
import type { Refusal } from '../../store/refusal.js';

// Under one path the API speaks as Camunda 7 does, so that its clients need only another address.

export const camundaRoot = '/engine-rest';

export const speaksCamunda = ({ url }: FastifyRequest): boolean => url.startsWith(`${camundaRoot}/`);

/** Camunda's clients have Basic sign-in built in. The user name is not used. */
export function basicPasswordOf(request: FastifyRequest): string | undefined {
  const encoded = speaksCamunda(request) && /^Basic +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
  return encoded ? /:(.+)/s.exec(Buffer.from(encoded, 'base64').toString())?.[1] : undefined;
}

const exceptions: Record<number, string> = {
  400: 'InvalidRequestException',
  401: 'AuthenticationException',
  403: 'AuthorizationException',
  404: 'RestException',
};

/** Clients know 400 for whatever they should not send again. Camunda's `code` is a number, so ours is `problem`. */
export function camundaErrorOf(status: number, { code, message, fix, details }: Refusal) {
  const known = status < 500 && !(status in exceptions) ? 400 : status;
  const type = exceptions[known] ?? 'ProcessEngineException';
  return { status: known, body: { ...details, type, message: `${message} ${fix}`, code: 0, problem: code } };
}
