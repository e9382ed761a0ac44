import { timingSafeEqual } from 'node:crypto';
import type { FastifyBaseLogger, FastifyRequest } from 'fastify';
import { digestOf } from '../../store/rights/api-keys.js';
import { admin } from '../../store/rights/callers.js';
import { basicPasswordOf } from '../external/dialect.js';
import { accessTokenReader, isJwt, type Trust } from './access-tokens.js';
import { namespaceOfKey } from './key-tokens.js';
import type { Pass } from './pass.types.js';
import { noToken, unknownToken } from './refusals.js';

/** How one tenant's callers sign in, besides with its API keys. */
export interface WaysIn {
  namespace: string;
  adminToken?: string;
  trust?: Trust;
}

export const bearerOf = ({ headers }: FastifyRequest): string | undefined =>
  /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];

export function tokenOf(request: FastifyRequest): string {
  const token = bearerOf(request) ?? basicPasswordOf(request);
  if (!token) throw noToken();
  return token;
}

/** It is given the token and nothing else of a request, so nothing else can choose a tenant. */
export function passIssuer(tenants: WaysIn[], log: FastifyBaseLogger): (token: string) => Promise<Pass> {
  const admins = tenants.flatMap(({ namespace, adminToken }) =>
    adminToken ? [{ namespace, digest: digestOf(adminToken) }] : [],
  );
  const trusts = new Map(tenants.flatMap(({ namespace, trust }) => (trust ? [[namespace, trust] as const] : [])));
  const readAccessToken = accessTokenReader(trusts, log);

  return async (token) => {
    const digest = digestOf(token);
    const administered = admins.find((each) => timingSafeEqual(each.digest, digest));
    if (administered) return { namespace: administered.namespace, caller: admin };
    if (isJwt(token)) return readAccessToken(token);
    const namespace = namespaceOfKey(token);
    const owner = tenants.find((each) => each.namespace === namespace);
    if (owner) return { namespace: owner.namespace, key: token };
    throw unknownToken();
  };
}
