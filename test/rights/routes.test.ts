import { randomUUID } from 'node:crypto';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { afterAll, expect, test } from 'vitest';
import { isForConsole } from '../../api/console.js';
import { PermanentFailure } from '../../sdk/index.js';
import { Api } from '../support/api.js';
import { startTwoTenants } from '../support/embedded.js';
import { until } from '../support/until.js';
import { bodies, columns, rows } from './route-table.js';
import { targetsIn } from './targets.js';

const served = new Set<string>();
const noteRoutes = ({ fastify }) =>
  fastify.addHook('onRoute', ({ method, url, config }) => {
    // A HEAD is its GET without the body. The console's files are the same for all.
    if (method !== 'HEAD' && !isForConsole({ routeOptions: { url } }))
      served.add(
        `${method} ${url.replace(/:\w+Id/, ':other').replace(/:(type|taskType)/, ':name')} ${config.need.right}`,
      );
  });
subscribe('fastify.initialization', noteRoutes);
const readers = ['case-worker', 'operator', 'auditor', 'system'];
const closed = { read: { users: readers } };
const { acme, globex, stop } = await startTwoTenants(
  {
    tasks: { fail: () => Promise.reject(new PermanentFailure('Broken')) },
    rights: {
      permit: { ...closed, start: { roles: ['case-worker', 'system', 'outsider'] } },
      broken: closed,
      instant: closed,
      internal: closed,
      yearly: closed,
      fetched: closed,
    },
  },
  { CASELINE_AUDIT_STORE: 'true' },
);
unsubscribe('fastify.initialization', noteRoutes);
afterAll(stop);

const callers = { admin: acme.api, stranger: new Api(acme.api.url, 'guessed'), tenant: globex.api };
const rolesOf = { barred: readers, applicant: [], another: [] };
for (const who of columns.filter((name) => !(name in callers))) {
  callers[who] = await acme.api.as(who, { roles: rolesOf[who] ?? [who] });
}
const targets = await targetsIn(acme, callers, columns);

/** What the audit log of the first tenant must say of each request, by its id. */
const audited = new Map<string, string | undefined>();

async function send(who: string, { method, url }, target) {
  const isList = method === 'GET' && !url.includes(':');
  const path = url.replace(/:(\w+)/g, (_, part) => target[part]) + (isList && target.query ? `?${target.query}` : '');
  const body = target.body ?? bodies[url.split('/').at(-1)] ?? {};
  const response = await fetch(acme.api.url + path, {
    method,
    headers: {
      authorization: `Bearer ${callers[who].token}`,
      'content-type': target.type ?? 'application/json',
      'if-match': '*',
    },
    body: method === 'GET' ? undefined : typeof body === 'string' ? body : JSON.stringify(body),
  });
  return { status: response.status, text: await response.text(), requestId: response.headers.get('x-request-id') };
}

async function answerOf(who: string, row, target): Promise<string> {
  const { status, text, requestId } = await send(who, row, target);
  const isChange = row.method !== 'GET' && !/checks|simulations/.test(row.url);
  const outcome =
    status === 404 && (target.id || !target.name)
      ? 'hidden'
      : status >= 400
        ? 'refused'
        : isChange
          ? 'changed'
          : 'read';
  const isRecorded = who !== 'stranger' && who !== 'tenant' && !/^\/(healthz|readyz)/.test(row.url);
  audited.set(requestId, isRecorded ? `${row.method} ${row.url} ${who} ${outcome}` : undefined);

  if (status === 404) await expectNoHint(who, row, target, text);
  if (status >= 300) return `${status}`;
  const mustShow = target.shows !== undefined && (isChange ? target.body : !row.url.includes(':'));
  if (who === 'tenant' && isChange) return mustShow && text.includes(target.shows) ? `${status}` : 'own';
  return mustShow && !text.includes(target.shows) ? 'none' : `${status}`;
}

/** A 404 must read just as for something that never was. */
async function expectNoHint(who: string, row, target, text: string) {
  const [id, unknown] = [target.id ?? target.body?.caseId, randomUUID()];
  if (!id) return;
  const other = await send(who, row, JSON.parse(JSON.stringify(target).replaceAll(id, unknown)));
  expect(other.text.replaceAll(unknown, id), who).toBe(text);
}

// Rights that have the same roles give the same answers, so the answers alone would not tell them apart.
test('every route has a row, with the right that it declares', () => {
  expect(rows.map(({ method, url, right }) => `${method} ${url} ${right}`).sort()).toEqual([...served].sort());
});

test.each(rows)('$method $url', async (row) => {
  const changes = (who: string) => row.method !== 'GET' && Number(row.expected[who]) < 300;
  const answers = {};
  // The first who may change the target gets the one that all the others were refused, which shows it unharmed.
  const [first = 'admin', ...later] = columns.filter(changes);
  const shared = await targets[row.target](callers[first]);

  for (const who of columns.filter((each) => !changes(each))) answers[who] = await answerOf(who, row, shared);
  if (changes(first)) answers[first] = await answerOf(first, row, shared);
  for (const who of later) answers[who] = await answerOf(who, row, await targets[row.target](callers[who]));

  expect(answers).toEqual(row.expected);
});

test("each of those requests is in its own tenant's audit log, with its caller and its outcome", async () => {
  const { db, topology } = acme.store;
  await until(async () => {
    const waiting = await db.query('select from caseline.outbox where topic = $1', [topology.audit.name]);
    return waiting.length === 0;
  });
  const stored = await db.query(
    `select distinct details ->> 'requestId' as id, "user", outcome from caseline.audit_log`,
  );

  const found = stored
    .filter(({ id }) => audited.has(id))
    .map(({ id, user, outcome }) => `${audited.get(id)?.split(' ', 2).join(' ')} ${user} ${outcome}`);

  expect(found.sort()).toEqual([...audited.values()].filter(Boolean).sort());
});
