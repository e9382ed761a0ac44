import { createHmac } from 'node:crypto';

/** A key names its namespace, so that no other tenant's database is asked about it. */
export const keyToken = (namespace: string, secret: string, salt: string): string =>
  `clk_${namespace}_${createHmac('sha256', secret).update(salt).digest('base64url')}`;

export const namespaceOfKey = (token: string): string | undefined => /^clk_(\w+)_[\w-]{43}$/.exec(token)?.[1];
