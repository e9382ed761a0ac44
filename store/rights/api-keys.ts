import { createHash } from 'node:crypto';
import { automaticUser } from '../commands.js';
import type { Queries } from '../database/database.js';
import { newId } from '../ids.js';
import { Refusal } from '../refusal.js';
import type { Request } from '../requests.js';
import type { ApiKeyView } from '../shapes/api-keys.js';
import { type Page, type Paging, readPage } from '../views/page.js';
import { admin, type Caller } from './callers.js';

const columns = `id, "user", groups, roles, created_by as "createdBy", created_at as "createdAt",
  expires_at as "expiresAt", revoked_at as "revokedAt"`;

/** Tokens are long and random, so a fast hash is enough. */
export const digestOf = (token: string): Buffer => createHash('sha256').update(token).digest();

/** Nobody else may act under these, or the history could not tell them apart. */
export const isReservedName = (user: string): boolean => user === automaticUser || user === admin.user;

/** Of a row of `api_keys`, by the database's clock. */
const keyState = `case when revoked_at is not null then 'revoked' when expires_at <= now() then 'expired' else 'valid' end`;

export function addApiKey(
  actor: string,
  { user, groups, roles }: Caller,
  token: string,
  expiresAt?: Date,
): Request<ApiKeyView> {
  return {
    async perform({ tx }) {
      if (isReservedName(user)) {
        throw new Refusal('REQUEST_INVALID', `The name "${user}" is reserved.`, 'Give the user another name.');
      }
      if (expiresAt && !(expiresAt > tx.now)) {
        throw new Refusal('REQUEST_INVALID', '"expiresAt" is no time in the future.', 'Name one, or leave it out.');
      }
      const [key] = await tx.query<ApiKeyView>(
        `insert into caseline.api_keys (id, digest, "user", groups, roles, created_by, created_at, expires_at)
         values ($1, $2, $3, $4::jsonb, $5::jsonb, $6, now(), $7) returning ${columns}`,
        [newId(), digestOf(token), user, JSON.stringify(groups), JSON.stringify(roles), actor, expiresAt ?? null],
      );
      return key as ApiKeyView;
    },
  };
}

export function revokeApiKey(id: string): Request<ApiKeyView> {
  return {
    async perform({ tx }) {
      const [key] = await tx.query<ApiKeyView>(
        `update caseline.api_keys set revoked_at = coalesce(revoked_at, now()) where id = $1 returning ${columns}`,
        [id],
      );
      if (!key) throw apiKeyNotFound(id);
      return key;
    },
  };
}

type FoundKey = Caller & { state: 'valid' | 'revoked' | 'expired' };

export async function findApiKey(db: Queries, token: string): Promise<FoundKey | undefined> {
  const [key] = await db.query<FoundKey>(
    `select id as "keyId", "user", groups, roles, ${keyState} as state from caseline.api_keys where digest = $1`,
    [digestOf(token)],
  );
  return key;
}

export async function isKeyValid(db: Queries, id: string): Promise<boolean> {
  const valid = await db.query(`select from caseline.api_keys where id = $1 and ${keyState} = 'valid'`, [id]);
  return valid.length > 0;
}

export function listApiKeys(db: Queries, paging: Paging): Promise<Page<ApiKeyView>> {
  return readPage(db, columns, { sql: 'caseline.api_keys where true', parameters: [] }, 'oldest first', paging);
}

export const apiKeyNotFound = (id: string): Refusal =>
  new Refusal('API_KEY_NOT_FOUND', `There is no key ${id}.`, 'Check the id. GET /v1/api-keys lists them.');
