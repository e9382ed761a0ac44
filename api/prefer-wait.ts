import type { FastifyReply } from 'fastify';

export const longestWaitSeconds = 300;

/** Until when the caller wants to wait, on the clock of `performance`. */
export function grantWait(reply: FastifyReply): number | undefined {
  const wish = /(?:^|,)\s*wait\s*=\s*"?(\d+)/i.exec(`${reply.request.headers.prefer ?? ''}`)?.[1];
  if (wish === undefined) return undefined;
  const seconds = Math.min(Number(wish), longestWaitSeconds);
  reply.header('preference-applied', `wait=${seconds}`);
  return performance.now() + seconds * 1000;
}
