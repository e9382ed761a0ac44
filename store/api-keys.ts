import { createHash } from 'node:crypto';
import { admin, type Caller } from './callers.js';
import { automaticUser } from './commands.js';
import type { Queries } from './database/database.js';
import { newId } from './ids.js';
import { Refusal } from './refusal.js';
import type { Request } from './requests.js';
import { type Page, type Paging, readPage } from './views/page.js';
import type { ApiKeyView } from './views/shapes.js';

const columns = `id, "user", groups, roles, created_by as "createdBy", created_at as "createdAt", revoked_at as "revokedAt"`;

/** Tokens are long and random, so a fast hash is enough. */
export const digestOf = (token: string): Buffer => createHash('sha256').update(token).digest();

export function addApiKey(actor: string, { user, groups, roles }: Caller, token: string): Request<ApiKeyView> {
  return {
    async perform({ tx }) {
      if (user === automaticUser || user === admin.user) {
        throw new Refusal('REQUEST_INVALID', `The name "${user}" is reserved.`, 'Give the user another name.');
      }
      const [key] = await tx.query<ApiKeyView>(
        `insert into caseline.api_keys (id, digest, "user", groups, roles, created_by, created_at)
         values ($1, $2, $3, $4::jsonb, $5::jsonb, $6, now()) returning ${columns}`,
        [newId(), digestOf(token), user, JSON.stringify(groups), JSON.stringify(roles), actor],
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

export async function callerWith(db: Queries, token: string): Promise<Caller | undefined> {
  const [caller] = await db.query<Caller>(
    'select "user", groups, roles from caseline.api_keys where digest = $1 and revoked_at is null',
    [digestOf(token)],
  );
  return caller;
}

export function listApiKeys(db: Queries, paging: Paging): Promise<Page<ApiKeyView>> {
  return readPage(db, columns, { sql: 'caseline.api_keys where true', parameters: [] }, 'oldest first', paging);
}

export const apiKeyNotFound = (id: string): Refusal =>
  new Refusal('API_KEY_NOT_FOUND', `There is no key ${id}.`, 'Check the id. GET /v1/api-keys lists them.');
