import { randomBytes } from 'node:crypto';
import pg from 'pg';
import type { Ground } from '../systems/system.js';

/** An empty database on the stack's PostgreSQL, which is dropped at the clean-up. */
export async function emptyDatabase(owner: string, { stack, defer }: Ground) {
  const name = `${owner}_${randomBytes(4).toString('hex')}`;
  const admin = await connect(stack.settings.CASELINE_DATABASE_URL, defer);
  await admin.query(`create database ${name}`);
  defer(() => admin.query(`drop database ${name} with (force)`));

  const url = new URL(stack.settings.CASELINE_DATABASE_URL);
  url.pathname = name;
  const client = await connect(url.href, defer);
  const count = async (rows: string): Promise<number> =>
    (await client.query(`select count(*)::int from ${rows}`)).rows[0].count;
  return { url, client, count };
}

export async function connect(url: string, defer: Ground['defer']): Promise<pg.Client> {
  const client = new pg.Client(url);
  await client.connect();
  defer(() => client.end());
  return client;
}
