import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Refusal } from '../store/refusal.js';

/** Where people sign in. The console is a public client, so none of this is secret. */
export interface SignInProvider {
  issuer: string;
  clientId: string;
  scope: string;
  parameters: Record<string, string>;
}

export interface ConsoleOptions {
  /** What the build has made of console/. */
  folder: string;
  providers: SignInProvider[];
  /** Whether a link may sign in. Outside `caseline dev`, someone could have a user work under their account that way. */
  takesLinks: boolean;
}

export const isForConsole = ({ routeOptions: { url = '' } }: FastifyRequest): boolean =>
  url === '/' || url.startsWith('/console');

/** The files are the same for everybody, and hold no data. So they need no sign-in, which is what they lead to. */
export async function consoleRoutes(app: FastifyInstance, { folder, ...signIn }: ConsoleOptions): Promise<void> {
  const headers = {
    'content-security-policy': policyWith(signIn.providers),
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'no-referrer',
    'cross-origin-opener-policy': 'same-origin',
  };
  app.addHook('onRequest', async (_, reply) => void reply.headers(headers));

  // Relative, so that it works behind a proxy that adds a prefix.
  for (const path of ['/', '/console']) app.get(path, (_, reply) => reply.redirect('console/'));

  let html: string | undefined;
  app.get('/console/', async (_, reply) => {
    html ??= await pageIn(folder, signIn);
    return reply.type('text/html; charset=utf-8').header('cache-control', 'no-cache').send(html);
  });

  // Each file's name has a digest of its content.
  const forGood = { immutable: true, maxAge: '1y' };
  await app.register(fastifyStatic, {
    root: join(folder, 'assets'),
    prefix: '/console/assets/',
    preCompressed: true,
    index: false,
    ...forGood,
  });
}

async function pageIn(folder: string, signIn: Omit<ConsoleOptions, 'folder'>): Promise<string> {
  const page = join(folder, 'index.html');
  if (!existsSync(page)) throw new Refusal('ROUTE_NOT_FOUND', 'The console is not built.', 'Run "npm run build".');
  return (await readFile(page, 'utf8')).replace('$SIGN_IN', () => encodeURIComponent(JSON.stringify(signIn)));
}

function policyWith(providers: SignInProvider[]): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    // The editors of bpmn.io style their elements inline. A style can load nothing from elsewhere, so it can leak nothing.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self' data:",
    ["connect-src 'self'", ...new Set(providers.map(({ issuer }) => new URL(issuer).origin))].join(' '),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}
