import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import soap from 'soap';
import { describe, expect, test } from 'vitest';
import { temporaryFolder } from '../support/folders.js';
import { landContract, landFiles, listen, runCall, startServer } from './support.js';

const variantOf = (change: (wsdl: string) => string): string =>
  join(temporaryFolder({ ...landFiles, 'registry.wsdl': change(landFiles['registry.wsdl']) }), 'registry.wsdl');
const inSoap12 = () => variantOf((wsdl) => wsdl.replace('wsdl/soap/', 'wsdl/soap12/'));

const find = (url: string, request: object, more = {}, contract = landContract) =>
  runCall(url, { operation: 'findOwners', request: () => request, reply: (body) => body, ...more }, { contract });
const parcel = { body: { parcel: 'A-1' } };
const envelope = (body: string) =>
  `<e:Envelope xmlns:e="http://schemas.xmlsoap.org/soap/envelope/" xmlns:i="http://www.w3.org/2001/XMLSchema-instance"><e:Body>${body}</e:Body></e:Envelope>`;
const found = (content: string) => envelope(`<findOwnersResponse xmlns="urn:land">${content}</findOwnersResponse>`);

describe.each(['1.1', '1.2'])('with a real server for SOAP %s', (version) => {
  async function startRegistry(operations: object) {
    const contract = version === '1.2' ? inSoap12() : landContract;
    const server = createServer();
    const url = await listen(server);
    await new Promise((callback) =>
      soap.listen(server, {
        path: '/land',
        services: { Land: { Port: operations } },
        xml: landFiles['registry.wsdl'],
        uri: join(dirname(contract), 'registry.wsdl'),
        forceSoap12Headers: version === '1.2',
        callback,
      }),
    );
    return { url: `${url}/land`, contract };
  }

  test('text that looks like markup goes there and back as text', async () => {
    const text = '<![CDATA[</parcel><x>1</x>]]>&amp; "ü"';
    const seen = [];
    const { url, contract } = await startRegistry({
      findOwners(body, _, header, { headers }) {
        seen.push({ body, header, type: headers['content-type'], action: headers.soapaction });
        return { folio: '007', mortgaged: false, owner: [{ name: 'A & B' }] };
      },
    });

    const { dossier } = await find(url, { headers: { Office: 'North' }, body: { parcel: text } }, {}, contract);

    const framing =
      version === '1.2'
        ? { type: 'application/soap+xml; charset=utf-8; action="urn:land/findOwners"' }
        : { type: 'text/xml; charset=utf-8', action: '"urn:land/findOwners"' };
    expect(seen).toEqual([{ body: { parcel: text }, header: { Office: 'North' }, ...framing }]);
    expect(dossier).toEqual({ folio: '007', mortgaged: false, owner: [{ name: 'A & B' }] });
  });

  test('a fault is a BPMN error by its code', async () => {
    const Fault =
      version === '1.2'
        ? { Code: { Value: 'soap:Sender', Subcode: { Value: 'tns:Sealed' } }, Reason: { Text: 'Sealed' } }
        : { faultcode: 'tns:Sealed', faultstring: 'Sealed' };
    const { url, contract } = await startRegistry({
      findOwners() {
        throw { Fault };
      },
    });

    (await find(url, parcel, { errors: { Sealed: 'DECLINED' } }, contract)).expect({ open: ['ring'] });
  });
});

test("a request has the schema's order, namespaces and types, whatever the order of its fields", async () => {
  const land = await startServer(() => [200, found('<folio/>')]);
  const askedBy = { form: 'GmbH', name: 'A\r\n', code: '"><', $type: 'Company' };

  await find(land.url, { body: { y: [2, 4], x: [1, 3], askedBy, area: 1e-7, parcel: 'P' } });

  expect(land.seen[0].body).toBe(
    '<?xml version="1.0" encoding="utf-8"?><soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/" ' +
      'xmlns:ns1="urn:land" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:ns3="urn:parties"><soap:Body>' +
      '<ns1:findOwners><ns1:parcel>P</ns1:parcel><ns1:area>0.0000001</ns1:area>' +
      '<ns1:askedBy code="&quot;&gt;&lt;" xsi:type="ns3:Company"><name>A&#13;&#10;</name><form>GmbH</form></ns1:askedBy>' +
      '<ns1:x>1</ns1:x><ns1:y>2</ns1:y><ns1:x>3</ns1:x><ns1:y>4</ns1:y></ns1:findOwners></soap:Body></soap:Envelope>',
  );
});

test("the contract's address is not used", async () => {
  const [land, other] = [await startServer(() => [200, found('<folio/>')]), await startServer(() => [500])];

  await find(
    `${land.url}/soap`,
    parcel,
    {},
    variantOf((wsdl) => wsdl.replace('"/land"', `"${other.url}"`)),
  );

  expect([land.seen, other.seen]).toMatchObject([[{ url: '/soap' }], []]);
});

test('an rpc operation wraps its parts', async () => {
  const land = await startServer(() => [
    200,
    envelope('<f:quoteResponse xmlns:f="urn:fees"><fee>1.5E1</fee></f:quoteResponse>'),
  ]);
  const call = { operation: 'quote', request: () => ({ body: { pages: 3 } }), reply: (body) => body };

  const { dossier } = await runCall(land.url, call, { contract: landContract });

  expect(land.seen[0].body).toContain('xmlns:ns1="urn:fees"><soap:Body><ns1:quote><pages>3</pages></ns1:quote>');
  expect(dossier).toEqual({ fee: 15 });
});

test.each([
  { parcel: { $xml: '<x/>' } },
  { parcel: 'P', _xml: '<x/>' },
  { parcel: 'P', extra: { $xml: '<x/>' } },
  { parcel: 'P', extra: { 'a><b': 1 } },
  { parcel: 'P', askedBy: { name: 'A', attributes: { 'a="1" b': '2' } } },
  { parcel: 'P', askedBy: { name: 'A', $type: 'x" y="' } },
  { parcel: 'P', askedBy: { name: 'A', form: 'GmbH' } },
  { parcel: 'P\0' },
])('the body %j is refused', async (body) => {
  const land = await startServer(() => [200, found('<folio/>')]);

  const { incidents } = await find(land.url, { body });

  expect([incidents, land.seen]).toMatchObject([[{ code: 'SERVICE_REQUEST_INVALID' }], []]);
});

test('a reply is read by its schema, in its own encoding, with nothing lost', async () => {
  const owner =
    '<owner code="7" i:type="p:Company" xmlns:p="urn:parties"><name> B </name><form>Société</form><parent i:nil="true"/></owner>';
  const xml = found(
    `<folio><![CDATA[<?xml version="1.0"?><a/>]]></folio><serial>9007199254740993</serial><mortgaged> 1 </mortgaged>${owner}<added/>`,
  );
  const land = await startServer(() => [
    200,
    Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${xml}`, 'latin1'),
  ]);

  expect((await find(land.url, parcel)).dossier).toEqual({
    folio: '<?xml version="1.0"?><a/>',
    serial: '9007199254740993',
    mortgaged: true,
    owner: [{ $type: 'Company', code: '7', name: ' B ', form: 'Société' }],
  });
});

test.each([
  [found('<folio/><serial>many</serial>'), '/body/serial must be integer'],
  [found(''), '/body/folio is required'],
  [envelope('<other/>'), 'its body has no <findOwnersResponse>'],
  ['<html/>', 'it is no SOAP envelope'],
  [`<!DOCTYPE a [<!ENTITY e "text">]>${found('<folio>&e;</folio>')}`, 'it is not well-formed XML at line 1'],
  [found('<a>'.repeat(300)), 'it is nested more than 200 deep'],
])('reply %# is an incident', async (xml, how) => {
  const land = await startServer(() => [200, xml]);

  const { incidents } = await find(land.url, parcel);

  expect(incidents).toMatchObject([{ code: 'SERVICE_REPLY_INVALID', message: expect.stringContaining(how) }]);
});

describe('a fault', () => {
  const fault = (code: string, detail = '') =>
    envelope(
      `<e:Fault><faultcode>${code}</faultcode><faultstring>No A-1</faultstring><detail>${detail}</detail></e:Fault>`,
    );
  const unknown = fault('e:Server', '<UnknownParcel xmlns="urn:land"><nearest>4</nearest></UnknownParcel>');

  test.each([
    [' and the fault Server', 3, fault('e:Server')],
    [' and the fault Client.Sealed, Client', 1, fault('e:Client.Sealed')],
    [' and the fault UnknownParcel, Server', 1, unknown],
    ['', 3, '<html>The gateway is down'],
  ])('that is told as "500%s" is tried %i times', async (told, times, xml) => {
    const land = await startServer(() => [500, xml]);

    const { incidents } = await find(land.url, parcel);

    const message = `The call to "findOwners" of the service "bank" was answered with status 500${told}.`;
    expect([incidents, land.seen.length]).toMatchObject([[{ message }], times]);
  });

  test('is matched by its detail before its code, and a function gets its data', async () => {
    const land = await startServer(() => [500, unknown]);

    const { dossier } = await find(land.url, parcel, {
      errors: { Server: 'DECLINED', UnknownParcel: ({ body }) => body },
    });

    expect(dossier).toEqual({ reason: 'No A-1', detail: { UnknownParcel: { nearest: 4 } } });
  });
});

test('an encoded operation is refused before any case runs', async () => {
  const contract = variantOf((wsdl) => wsdl.replaceAll('use="literal"', 'use="encoded"'));
  const land = await startServer(() => [500]);

  await expect(find(land.url, parcel, {}, contract)).rejects.toThrow('because it has use="encoded"');
});
