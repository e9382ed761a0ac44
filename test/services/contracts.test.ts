import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadProject, projectOf } from '../../cli/project.js';
import { readServices, standInsFor } from '../../cli/settings/services.js';
import { readSettings } from '../../cli/settings/settings.js';
import { ContractShelf } from '../../sdk/services/contracts/shelf.js';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';
import { expectOnlyCrossedToFail, linkedProject } from '../support/linked-project.js';
import { bankContract, job, landContract, landFiles, startServer } from './support.js';

/** The first file is the contract. */
const read = (files: Record<string, string | Buffer>) =>
  new ContractShelf(temporaryFolder(files), { bank: { contract: Object.keys(files)[0] } }).of('bank');

const replying = (schema: object) =>
  JSON.stringify({
    openapi: '3.1.0',
    paths: { '/a': { get: { responses: { 200: { content: { 'application/json': { schema } } } } } } },
  });

describe('a contract', () => {
  test.each([
    [
      { type: 'string', enum: ['a'], nullable: true },
      { type: ['string', 'null'], enum: ['a', null] },
    ],
    [{ allOf: [{ type: 'string' }], nullable: true }, { anyOf: [{ allOf: [{ type: 'string' }] }, { type: 'null' }] }],
    [{ oneOf: [{ type: ['string', 'null'] }, { const: 1 }] }, { anyOf: [{ type: ['string', 'null'] }, { const: 1 }] }],
    [
      { minimum: '1', exclusiveMinimum: true },
      { minimum: 1, exclusiveMinimum: 1 },
    ],
    [{ type: 'file', required: true, pattern: '\\p{Alpha}++', example: { $ref: 'nowhere' } }, {}],
  ])('with the schema %j means %j', async (schema, meant) => {
    expect((await read({ 'a.json': replying(schema) })).operations.get('GET /a').reply).toEqual(meant);
  });

  test.each([
    [{ name: 'id', in: 'formData' }, 'its parameter "id" is in "formData"'],
    [{ name: 'id', in: 'cookie', required: true }, 'it requires the cookie "id"'],
  ])('cannot be called with the parameter %j', async (parameter, obstacle) => {
    const paths = { '/a': { get: { parameters: [parameter] } } };

    const { operations } = await read({ 'a.json': JSON.stringify({ openapi: '3.0.0', paths }) });

    expect(operations.get('GET /a').obstacle).toContain(obstacle);
  });

  test('is the same as Windows saves it', async () => {
    const windows = (text: string) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
    const yaml = readFileSync(bankContract, 'utf8');
    const charge = readFileSync(resolve(bankContract, '../schemas/charge.yaml'), 'utf8');
    const meaning = async (files) => {
      const { definitions, operations } = await read(files);
      return JSON.stringify([definitions, [...operations]]);
    };

    for (const files of [landFiles, { 'openapi.yaml': yaml, 'schemas/charge.yaml': charge }]) {
      const saved = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, windows(text)]));
      expect(await meaning(saved)).toBe(await meaning(files));
    }
  });

  test('never has an address fetched', async () => {
    const { url, seen } = await startServer(() => [200, {}]);
    const importing = { ...landFiles, 'registry.wsdl': landFiles['registry.wsdl'].replace('parties.xsd', url) };
    const deeper = {
      ...landFiles,
      'parties.xsd': landFiles['parties.xsd'].replace('<attributeGroup', `<include schemaLocation="${url}"/>$&`),
    };

    for (const files of [{ 'a.json': replying({ $ref: url }) }, importing, deeper]) {
      await expect(read(files)).rejects.toThrow(`refers to ${url}, and no address is ever fetched`);
    }
    expect(seen).toEqual([]);
  });

  test('in WSDL may be spread over files that import each other, with several schemas for one namespace', async () => {
    const wsdl = landFiles['registry.wsdl'];
    const [start] = /^.*?targetNamespace="urn:land">/s.exec(wsdl);
    const [abstract, concrete] = wsdl.split(/(?=<binding )/);
    const office = '<xs:element name="Office" type="xs:string"/>';
    const split = abstract
      .replace(office, '')
      .replace('</types>', `<xs:schema targetNamespace="urn:land">${office}</xs:schema>$&`);

    const contract = await read({
      'service.wsdl': `${start}<import namespace="urn:land" location="parts/abstract.wsdl"/>${concrete}`,
      'parts/abstract.wsdl': `${split}</definitions>`,
      'parts/parties.xsd': landFiles['parties.xsd'].replace(
        '<attributeGroup',
        '<include schemaLocation="parties.xsd"/>$&',
      ),
    });

    expect(contract.definitions).toEqual((await read(landFiles)).definitions);
    expect(contract.files.length).toBe(3);
  });

  test.each([
    [{ 'a.json': '{"swagger":"2.0"}' }, 'a.json is Swagger 2'],
    [{ 'a.yaml': 'title: Notes' }, 'neither WSDL nor OpenAPI'],
    [{ 'a.yaml': 'a: [' }, /a\.yaml is not YAML: .* line 1/],
    [{ 'a.json': replying({ $ref: '#/components/Pet' }) }, 'the $ref "#/components/Pet" in a.json leads to nothing'],
    [{ 'a.json': replying({ $ref: 'pet.json' }) }, /there is no file .*pet\.json/],
    [{ 'a.yaml': 'openapi: 3.0.0\npaths: { /a: { $ref: "#/paths/~1a" } }' }, 'in a circle'],
    [{ 'a.wsdl': '<definitions><a></definitions>' }, 'a.wsdl is not well-formed XML at line 1'],
    [{ 'a.wsdl': '<description/>' }, 'not WSDL 1.1'],
    [{ 'a.wsdl': landFiles['registry.wsdl'] }, /there is no file .*parties\.xsd/],
    [
      { ...landFiles, 'parties.xsd': landFiles['parties.xsd'].replaceAll('Party', 'Side') },
      'the type p:Party is declared in none',
    ],
  ])('%# is refused with its cause', async (files, cause) => {
    await expect(read(files)).rejects.toThrow(cause);
  });
});

describe('a config', () => {
  test.each([
    [`service: 'bank', operation: 'createCharg'`, 'has no operation "createCharg". Did you mean "createCharge"?'],
    [`service: 'bank', operation: 'x'`, 'It has: createCharge, listEntries, DELETE /accounts/{iban}/entries'],
    [`service: 'banc', operation: 'addProof'`, 'names the service "banc". Did you mean "bank"?'],
    [`service: 'post', operation: 'send'`, 'The service "post" has no "contract"'],
    [`service: 'bank', operation: 'createCharge'`, 'needs a "request" that gives its body'],
    [`service: 'bank', operation: 'addProof', errors: { 200: 'OK' }`, '"errors" has "200"'],
    [
      `service: 'bank', operation: 'addProof', errors: { 402: true }`,
      'tasks.call.errors.402 must be the code of a BPMN error',
    ],
    [`service: 'bank', operation: 'addProof', url: 'a'`, 'tasks.call may not have "url"'],
    [`service: 'bank', operation: 'addProof', pool: 'interactive'`, 'Add that to the "usedBy" of "bank"'],
  ])('with the task { %s } is refused at load', async (call, fault) => {
    const services = { bank: { contract: bankContract, usedBy: ['backend'] }, post: { credentials: 'token' } };
    const config = `export default { services: ${JSON.stringify(services)}, tasks: { call: { ${call} } } }`;

    await expect(loadProject(temporaryFolder({ 'caseline.config.ts': config }))).rejects.toThrow(fault);
  });

  test.each([
    ['status', /^Set CASELINE_KAFKA_BROKERS/],
    ['recover', /^Set CASELINE_KAFKA_BROKERS/],
    ['serve --roles processor lists', /^Set CASELINE_KAFKA_BROKERS/],
    ['serve --roles worker', /has no operation "createCharg"/],
  ])('that does not fit its contract stops only what would call the service: %s', async (command, refusal) => {
    const call = { service: 'bank', operation: 'createCharg' };
    const config = { services: { bank: { contract: bankContract, usedBy: ['backend'] } }, tasks: { call } };
    const project = temporaryFolder({ 'caseline.config.ts': `export default ${JSON.stringify(config)}` });

    // What gets past the project is stopped by the missing brokers, before it connects to anything.
    const { output } = await runCli([...command.split(' '), '--project', project], {
      CASELINE_DATABASE_URL: 'postgres://db/cases',
    });

    expect(output).toMatch(refusal);
  });

  test.each([
    [{ bank: {} }, 'must have a "contract", "credentials" or both'],
    [{ bank: { contract: 'a', ulr: 'a' } }, 'may not have "ulr"'],
    [{ bank: { credentials: 'token', oauth: {} } }, "needs credentials: 'oauth'"],
    [{ bank: { credentials: 'oauth', oauth: { scope: 'a' } } }, 'services.bank.oauth may not have "scope"'],
    [{ bank: { credentials: 'token', tokenHeader: 'Host' } }, 'must name a header such as'],
    [{ bank: { contract: 'a', standIn: { url: 'bank.example' } } }, 'must be an address that begins with'],
    [{ bank: { credentials: 'oauth' }, 'bank-token': { contract: 'a' } }, 'the same variable as "bank-token"'],
  ])('with the services %j is refused', (services, fault) => {
    expect(() => projectOf('.', 'config', { services })).toThrow(fault);
  });
});

describe('the settings', () => {
  const standIn = { url: 'http://stand-in.example', token: 'stand-in-token' };
  const services = [['bank', { contract: 'a', credentials: 'token', standIn }]];
  const shared = { CASELINE_SERVICE_BANK_URL: 'https://bank.example', CASELINE_SERVICE_BANK_TOKEN: 'shared-token' };
  const accessWith = (env: object) =>
    readServices(readSettings({ CASELINE_NAMESPACE: 'acme', ...env }), services).get('bank');

  test('give a tenant its own credentials at the shared address', () => {
    expect(accessWith({ ...shared, CASELINE_SERVICE_BANK_TOKEN_FOR_ACME: 'token-of-acme' })).toMatchObject({
      url: 'https://bank.example',
      credentials: { token: 'token-of-acme' },
    });
  });

  test.each([
    [{ CASELINE_SERVICE_BANK_URL: '' }, /^Set CASELINE_SERVICE_BANK_URL or/],
    [{ CASELINE_SERVICE_BANK_URL: 'file:///bank' }, 'must be an address that begins with'],
    [{ CASELINE_SERVICE_BANK_URL: 'https://me:secret@bank.example' }, 'must hold no user or password'],
    [{ CASELINE_SERVICE_BANK_URL_FOR_ACME: 'https://acme.example' }, /^Set CASELINE_SERVICE_BANK_TOKEN_FOR_ACME/],
  ])('%j are refused', (more, fault) => {
    expect(() => accessWith({ ...shared, ...more })).toThrow(fault);
  });

  test('take from a stand-in only what is not set', () => {
    expect(standInsFor({ CASELINE_SERVICE_BANK_TOKEN: 'my-own-token' }, services)).toEqual({
      CASELINE_SERVICE_BANK_URL: standIn.url,
    });
  });
});

/** Each line that ends with a cross must fail to compile, and no other. */
const uses = `
import { defineConfig } from 'caseline';
const body = { amount: 1, card: '4' };
defineConfig({ tasks: { call: { service: 'bank', operation: 'createCharge', request: ({ dossier }) => ({ body: { amount: dossier.fee, card: '4', currency: 'EUR' } }), reply: ({ id }, { attempt }, { status }) => ({ receipt: id.trim(), fee: attempt + status }), errors: { 402: 'DECLINED', 409: { retry: true }, '4xx': ({ status }, { dossier }) => ({ fee: status + dossier.fee }) } } } });
defineConfig({ tasks: { call: { service: 'bank', operation: 'listEntries', request: ({ key }) => ({ path: { iban: 'a' }, query: { ids: [1] }, headers: { 'X-Branch': 1, 'X-Other': key } }), reply: (list) => ({ fee: list.length }) } } });
defineConfig({ tasks: { call: { service: 'bank', operation: 'addProof' } } });
defineConfig({ tasks: { call: { service: 'land', operation: 'findOwners', request: () => ({ headers: { Office: 'N' }, body: { parcel: 'a', askedBy: { $type: 'Company', name: 'a', form: 'GmbH' } } }), reply: ({ owner }) => ({ receipt: owner?.[0]?.name }) } } });
defineConfig({ tasks: { call: ({ dossier }) => ({ fee: dossier.fee }) } });
defineConfig({ tasks: { call: { service: 'bnak', operation: 'addProof' } } }); // ✗
defineConfig({ tasks: { call: { service: 'bank', operation: 'addProf' } } }); // ✗
defineConfig({ tasks: { call: { service: 'land', operation: 'addProof' } } }); // ✗
defineConfig({ tasks: { call: { service: 'bank', operation: 'createCharge' } } }); // ✗
defineConfig({ tasks: { call: { service: 'bank', operation: 'createCharge', request: () => ({ body: { amout: 1, card: '4' } }) } } }); // ✗
defineConfig({ tasks: { call: { service: 'bank', operation: 'createCharge', request: () => ({ body: { amount: 1, card: '4', nte: 'a' } }) } } }); // ✗
defineConfig({ tasks: { call: { service: 'bank', operation: 'createCharge', request: ({ dossier }) => ({ body: { amount: dossier.fee, card: '4', nte: 'a' } }) } } }); // ✗
defineConfig({ tasks: { call: { service: 'bank', operation: 'createCharge', request: () => ({ body, qeury: {} }) } } }); // ✗
defineConfig({ tasks: { call: { service: 'bank', operation: 'createCharge', request: ({ dossier }) => ({ body: { amount: dossier.fea, card: '4' } }) } } }); // ✗
defineConfig({ tasks: { call: { service: 'bank', operation: 'createCharge', request: () => ({ body }), reply: (charge) => ({ receipt: charge.idd }) } } }); // ✗
defineConfig({ tasks: { call: { service: 'bank', operation: 'createCharge', request: () => ({ body }), reply: (charge) => ({ receipt: charge.card }) } } }); // ✗
defineConfig({ tasks: { call: { service: 'bank', operation: 'createCharge', request: () => ({ body }), reply: ({ id }) => ({ receipt: id, fea: 1 }) } } }); // ✗
defineConfig({ tasks: { call: { service: 'bank', operation: 'createCharge', request: () => ({ body }), reply: ({ id }) => ({ fee: id }) } } }); // ✗
defineConfig({ tasks: { call: { service: 'bank', operation: 'addProof', errors: { 402: 'DECLIND' } } } }); // ✗
defineConfig({ tasks: { call: { service: 'land', operation: 'quote', request: async () => ({ body: { pages: 1 } }) } } });
defineConfig({ tasks: { call: { service: 'land', operation: 'quote', request: async () => ({ body: { pages: 1, paegs: 1 } }) } } }); // ✗
defineConfig({ tasks: { call: { service: 'land', operation: 'findOwners', request: () => ({ body: { parcel: 'a', aera: 1 } }) } } }); // ✗
defineConfig({ tasks: { call: { service: 'land', operation: 'quote', request: () => ({ body: { pages: 1 } }), reply: ({ fea }) => ({ fee: fea }) } } }); // ✗
`;

test('with generated types, a misspelt operation or field fails to compile, and nothing else does', async () => {
  const services = { bank: { contract: bankContract }, land: { contract: landContract } };
  const folder = linkedProject({
    'tsconfig.json': readFileSync('template/tsconfig.json', 'utf8'),
    'caseline.config.ts': `export default ${JSON.stringify({ models: ['job.bpmn'], services })};`,
    'job.bpmn': job()
      .xml()
      .replace(/process id="job"/, '$& caseline:dossierSchema="job.schema.json"'),
    'job.schema.json': JSON.stringify({
      required: ['fee'],
      properties: { fee: { type: 'number' }, receipt: { type: 'string' } },
    }),
    'uses.ts': uses,
  });

  await expectOnlyCrossedToFail(folder);
});

test('a scenario with --handlers calls the address in the settings, in place of the stand-in', async () => {
  const reply = '<Envelope><Body><quoteResponse><fee>15</fee></quoteResponse></Body></Envelope>';
  const land = await startServer(() => [200, reply]);
  const folder = temporaryFolder({
    ...landFiles,
    'job.bpmn': job().xml(),
    'job.json': JSON.stringify({ models: ['job.bpmn'], steps: [{ start: 'job', expect: { dossier: { fee: 15 } } }] }),
    'caseline.config.js': `export default {
      services: { land: { contract: 'registry.wsdl', standIn: { url: '${land.url}/stand-in' } } },
      tasks: { call: { service: 'land', operation: 'quote', request: () => ({ body: { pages: 3 } }), reply: (body) => body } } }`,
  });

  const ran = await runCli(['test', `${folder}/job.json`, '--handlers', '--project', folder], {
    CASELINE_SERVICE_LAND_URL: `${land.url}/set`,
  });

  expect([ran, land.seen]).toMatchObject([{ code: 0 }, [{ url: '/set' }]]);
});
