import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { BpmnError } from '../../sdk/index.js';
import { BoundCall } from '../../sdk/services/bound-call.js';
import { ContractShelf } from '../../sdk/services/contracts/shelf.js';
import { temporaryFolder } from '../support/folders.js';
import { bankContract, charge, charged, listen, runCall, startServer } from './support.js';

const entries = (request: object) => ({
  operation: 'listEntries',
  request: () => ({ path: { iban: 'NL1' }, ...request }),
});

describe('a request', () => {
  test('goes below the configured address, with the key and the credentials, and its reply makes the result', async () => {
    const bank = await startServer(() => [201, charged, { location: '/charges/ch_1' }]);
    const reply = ({ id }, { key }, { status, headers }) => ({ id, key, status, at: headers.location });

    const { dossier } = await runCall(
      `${bank.url}/v2/?client=7`,
      { ...charge, reply },
      { credentials: 'token' },
      { token: 'a-long-token' },
    );

    expect(dossier).toEqual({ id: 'ch_1', key: expect.any(String), status: 201, at: '/charges/ch_1' });
    expect(bank.seen).toMatchObject([
      {
        method: 'POST',
        url: '/v2/charges?client=7',
        headers: {
          authorization: 'Bearer a-long-token',
          'idempotency-key': dossier.key,
          'content-type': 'application/json',
        },
        body: '{"amount":5,"card":"4000-0002"}',
      },
    ]);
  });

  test.each([
    [
      { credentials: 'password' },
      { username: 'clerk', password: 'sesame-open' },
      { authorization: 'Basic Y2xlcms6c2VzYW1lLW9wZW4=' },
    ],
    [{ credentials: 'token', tokenHeader: 'X-API-Key' }, { token: 'a-long-token' }, { 'x-api-key': 'a-long-token' }],
    [{}, undefined, { 'x-api-key': 'mine' }],
  ])('signs in as %j says', async (service, credentials, expected) => {
    const bank = await startServer(() => [200, []]);

    await runCall(bank.url, entries({ headers: { 'X-API-Key': 'mine' } }), service, credentials);

    const { authorization, 'x-api-key': key } = bank.seen[0].headers;
    expect({ authorization, 'x-api-key': key }).toEqual({ 'x-api-key': 'mine', ...expected });
  });

  test("carries the task's trace", async () => {
    const bank = await startServer(() => [201, charged]);
    const config = { contract: bankContract };
    const call = new BoundCall({ service: 'bank', ...charge }, new ContractShelf('.', { bank: config }));
    const traceparent = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;

    await call.perform({ key: 'key', traceparent, signal: new AbortController().signal }, { url: bank.url });

    expect(bank.seen).toMatchObject([{ headers: { traceparent } }]);
  });

  test('has its parameters in the styles of the contract', async () => {
    const bank = await startServer(() => [200, []]);
    const query = { kinds: ['a&b', 'ü'], ids: [1, 2], filter: { over: 3, by: { name: 'x y' } } };

    await runCall(bank.url, entries({ query, headers: { 'X-Branch': 12 } }));

    expect(bank.seen).toMatchObject([
      {
        url: '/accounts/NL1/entries?kinds=a%26b&kinds=%C3%BC&ids=1,2&filter%5Bover%5D=3&filter%5Bby%5D%5Bname%5D=x%20y',
        headers: { 'x-branch': '12', accept: 'application/json' },
      },
    ]);
  });

  test('can be a form or carry a file, and a reply can be bytes, text or nothing', async () => {
    const replies = [
      [200, Buffer.from([0, 255])],
      [200, Buffer.from('gr\xfc\xdf\r\n', 'latin1'), { 'content-type': 'text/plain; charset=iso-8859-1' }],
      [204],
    ];
    const bank = await startServer(() => replies.shift());
    const got = async (operation: string, request: object) =>
      (await runCall(bank.url, { operation, request: () => request, reply: (body) => ({ body }) })).dossier.body;

    expect(await got('signMandate', { body: { holder: { name: 'A&B' }, day: 1 } })).toBe('AP8=');
    expect(await got('addProof', { body: { title: 'Slip', scan: btoa('%PDF') } })).toBe('grüß\r\n');
    expect(await got('DELETE /accounts/{iban}/entries', { path: { iban: 'NL1' } })).toBe(null);

    const [form, multipart] = bank.seen;
    const parts = await new Response(multipart.body, {
      headers: { 'content-type': multipart.headers['content-type'] },
    }).formData();
    expect(form.body).toBe('holder%5Bname%5D=A%26B&day=1');
    expect([parts.get('title'), await parts.get('scan').text()]).toEqual(['Slip', '%PDF']);
  });

  test.each([
    [{ body: { amount: 0, card: 'secret-card' } }, '/body/amount must be > 0'],
    [{ body: { amount: 1, card: 'secret-card', currency: 'secret' } }, '/body/currency must be "EUR" or "GBP"'],
    [{ body: { amount: 1 } }, '/body/card is required'],
    [{ body: { amount: 1, card: 'secret-card' }, url: 'secret' }, '/url is not allowed'],
  ])('%j does not fit the contract, and is not sent', async (request, how) => {
    const bank = await startServer(() => [201, charged]);

    const { incidents } = await runCall(bank.url, { ...charge, request: () => request });

    const message = `The request for "createCharge" of the service "bank" was not sent, since it does not fit the contract: ${how}.`;
    expect(incidents).toMatchObject([{ code: 'SERVICE_REQUEST_INVALID', message }]);
    expect(bank.seen).toEqual([]);
  });
});

describe('case data cannot choose where a call goes', () => {
  test.each([
    ['a/b?c#d', 'a%2Fb%3Fc%23d'],
    ['//a:b', '%2F%2Fa%3Ab'],
    ['@a\\x', '%40a%5Cx'],
    ['%2e%2e', '%252e%252e'],
    ['{iban}$&', '%7Biban%7D%24%26'],
  ])('the path value %s stays one segment', async (iban, segment) => {
    const bank = await startServer(() => [200, []]);

    await runCall(bank.url, entries({ path: { iban } }));

    expect(bank.seen).toMatchObject([{ url: `/accounts/${segment}/entries` }]);
  });

  test.each([
    ...['', '.', '..', '../admin', 'a/../../b', '..\\admin', '..;', '/', '\ud800'].map((iban) => ({ path: { iban } })),
    ...[
      'Host',
      'authorization',
      'X-Forwarded-Host',
      'x_forwarded_host',
      'Idempotency-Key',
      'Content-Length',
      'a b',
    ].map((name) => ({ headers: { [name]: '1' } })),
    { headers: { 'x-note': 'a\r\nHost: other' } },
  ])('%j is refused', async (request) => {
    const bank = await startServer(() => [200, []]);

    const { incidents } = await runCall(bank.url, entries(request));

    expect([incidents.map(({ code }) => code), bank.seen]).toEqual([['SERVICE_REQUEST_INVALID'], []]);
  });

  test("nor can the contract's servers and paths", async () => {
    const [bank, other] = [await startServer(() => [200]), await startServer(() => [200])];
    const host = new URL(other.url).host;
    const servers = [{ url: 'http://{host}', variables: { host: { default: host } } }];
    const paths = { [`//${host}/a`]: { servers, get: { operationId: 'get', servers } } };
    const folder = temporaryFolder({ 'a.json': JSON.stringify({ openapi: '3.1.0', servers, paths }) });

    await runCall(bank.url, { operation: 'get' }, { contract: `${folder}/a.json` });

    expect([bank.seen, other.seen]).toMatchObject([[{ url: `//${host}/a` }], []]);
  });

  test.each([301, 302, 307, 308])('a redirect with %i is not followed', async (status) => {
    const other = await startServer(() => [201, charged]);
    const bank = await startServer(() => [status, '', { location: other.url }]);

    const { incidents } = await runCall(bank.url, charge);

    expect(incidents).toMatchObject([{ code: 'SERVICE_REFUSED', fix: expect.stringContaining('No redirect') }]);
    expect([bank.seen.length, other.seen.length]).toEqual([1, 0]);
  });
});

describe('a reply', () => {
  test.each([
    [{ id: 'ch_1', amount: 'secret' }, '/body/amount must be number'],
    [{ amount: 5 }, '/body/id is required'],
    ['<html>secret', 'it is not JSON'],
    ['', '/body must be object'],
  ])('of %j is an incident at once, which quotes nothing', async (body, how) => {
    const bank = await startServer(() => [201, body]);

    const { incidents } = await runCall(bank.url, charge);

    const message = `The reply to "createCharge" of the service "bank", with status 201, does not fit the contract: ${how}.`;
    expect([incidents, bank.seen.length]).toMatchObject([[{ code: 'SERVICE_REPLY_INVALID', message }], 1]);
  });

  test('is taken as it is from a service with checkReplies: false', async () => {
    const bank = await startServer(() => [201, { id: 7 }]);

    expect((await runCall(bank.url, charge, { checkReplies: false })).dossier).toEqual({ receipt: 7 });
  });

  test('is checked though its schema leads to hundreds of others, which all lead back to it', async () => {
    const ref = (index: number) => ({ $ref: `#/components/schemas/S${index % 500}` });
    const schemas = Object.fromEntries(
      Array.from({ length: 500 }, (_, index) => [
        `S${index}`,
        { properties: { id: { type: 'string' }, next: { anyOf: [{ type: 'null' }, { items: ref(index + 1) }] } } },
      ]),
    );
    const get = { responses: { 200: { content: { 'application/json': { schema: ref(0) } } } } };
    const folder = temporaryFolder({
      'web.json': JSON.stringify({ openapi: '3.1.0', paths: { '/a': { get } }, components: { schemas } }),
    });
    async function incidentsAfter(id: unknown) {
      const { url } = await startServer(() => [200, { next: [{ id }] }]);
      return (await runCall(url, { operation: 'GET /a' }, { contract: `${folder}/web.json` })).incidents;
    }

    expect(await incidentsAfter('a')).toEqual([]);
    expect(await incidentsAfter(1)).toMatchObject([{ message: expect.stringContaining('/next/0/id must be string') }]);
  });

  test('keeps every digit of a 64-bit number', async () => {
    const bank = await startServer(() => [200, '[{"id":9007199254740993},{"id":3}]']);

    const { dossier } = await runCall(bank.url, {
      ...entries({}),
      reply: (body) => ({ ids: body.map(({ id }) => id) }),
    });

    expect(dossier.ids).toEqual(['9007199254740993', 3]);
  });

  test('is measured unpacked against its limit', async () => {
    const bank = await startServer(() => [201, gzipSync(' '.repeat(100_000)), { 'content-encoding': 'gzip' }]);

    const { incidents } = await runCall(bank.url, charge, { maxReplyBytes: 1000 });

    expect(incidents).toMatchObject([{ code: 'SERVICE_REPLY_TOO_LARGE' }]);
  });

  test('that its assembler cannot take does not repeat the call', async () => {
    const bank = await startServer(() => [201, charged]);

    const { incidents } = await runCall(bank.url, { ...charge, reply: (body) => body.refundOf.id });

    expect([incidents, bank.seen.length]).toMatchObject([[{ code: 'SERVICE_ASSEMBLER_FAILED' }], 1]);
  });
});

describe('an answer that is no success', () => {
  test.each([
    [408, {}, 3, 'SERVICE_UNAVAILABLE'],
    [429, {}, 3, 'SERVICE_UNAVAILABLE'],
    [503, { 402: 'DECLINED' }, 3, 'SERVICE_UNAVAILABLE'],
    [401, {}, 1, 'SERVICE_REFUSED'],
    [422, {}, 1, 'SERVICE_REFUSED'],
    [409, { 409: { retry: true }, '4xx': 'DECLINED' }, 3, 'SERVICE_UNAVAILABLE'],
    [501, { '5xx': { retry: false } }, 1, 'SERVICE_REFUSED'],
  ])('%i with the errors %j is tried %i times under one key', async (status, errors, times, code) => {
    const bank = await startServer(() => [status, { reason: 'card 4000-0002' }]);

    const { incidents } = await runCall(bank.url, { ...charge, errors });

    const message = `The call to "createCharge" of the service "bank" was answered with status ${status}.`;
    const keys = bank.seen.map(({ headers }) => headers['idempotency-key']);
    expect(incidents).toMatchObject([{ code, message }]);
    expect(keys).toEqual(Array(times).fill(keys[0]));
  });

  test('can be a BPMN error, or go to a function that ends the task', async () => {
    const bank = await startServer(() => [402, { code: 'no_funds' }]);
    const run = (reaction: unknown) => runCall(bank.url, { ...charge, errors: { 402: reaction } });
    const throwing = ({ body }) => {
      throw new BpmnError('DECLINED', '', { why: body.code });
    };

    (await run('DECLINED')).expect({ open: ['ring'] });
    (await run(throwing)).expect({ open: ['ring'], dossier: { why: 'no_funds' } });
    (await run(({ status }) => ({ status }))).expect({ status: 'completed', dossier: { status: 402 } });
  });

  test('is not tried again before its Retry-After', async () => {
    const bank = await startServer(() =>
      bank.seen.length === 1 ? [429, '', { 'retry-after': '120' }] : [201, charged],
    );
    const subject = await runCall(bank.url, charge);

    (await subject.advance('PT119S')).expect({ open: ['call'] });
    (await subject.advance('PT1S')).expect({ status: 'completed' });
  });
});

describe('no answer', () => {
  test('is retried, when the connection is cut', async () => {
    const url = await listen(createServer(({ socket }) => socket.destroy()));

    const { incidents } = await runCall(url, charge);

    expect(incidents).toMatchObject([
      { code: 'SERVICE_UNREACHABLE', message: expect.stringMatching(/"bank" got no answer \(\w+\)/) },
    ]);
  });

  test('within the time limit, which covers the body too, ends the attempt', async () => {
    const bank = await startServer((_, response) => void response.writeHead(201).write('{'));

    const { incidents } = await runCall(bank.url, charge, { timeoutMs: 30 });

    const message = 'The call to "createCharge" of the service "bank" did not end within 30 ms.';
    expect(incidents).toMatchObject([{ code: 'SERVICE_TIMED_OUT', message }]);
  });
});
