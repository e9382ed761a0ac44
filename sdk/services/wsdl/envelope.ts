import { decodeXml, UnreadableFile } from '../../../engine/index.js';
import type { Variables } from '../../../engine/json.js';
import { isObject } from '../../../engine/json-values.js';
import { type Answer, Unfit, type WireRequest, type WireResponse } from '../contracts/contract.js';
import { charsetOf, isSuccess, jsonOrTextOf, textOf } from '../response-body.js';
import { contentOf, untyped, valueOfElement } from './read-xml.js';
import { type Complex, type Field, holding } from './shape.js';
import { XmlWriter } from './write-xml.js';
import { childOf, localPart, MalformedXml, parseTree, type XmlNode } from './xml-tree.js';

/** The elements in a SOAP body. Where there is just one, as is usual, its content is the `body` of a request or reply. */
export type Message = Field[];

export interface SoapOperation {
  isSoap12: boolean;
  action: string;
  input: Message;
  headers: Complex;
  /** Absent for a one-way operation. */
  output?: Message;
  /** The elements that the contract declares for the detail of a fault. */
  faults: Field[];
}

export const onlyElementOf = (message: Message): Field | undefined => (message.length === 1 ? message[0] : undefined);

export function writeEnvelope({ isSoap12, action, input, headers }: SoapOperation, request: Variables): WireRequest {
  const writer = new XmlWriter();
  const { body: given = {} } = request;
  const only = onlyElementOf(input);
  const header = isObject(request.headers) ? writer.content(headers, request.headers, '/headers') : '';
  const body = only
    ? writer.element(only, given, '/body')
    : writer.content(holding(input), given as Variables, '/body');
  const uri = isSoap12 ? 'http://www.w3.org/2003/05/soap-envelope' : 'http://schemas.xmlsoap.org/soap/envelope/';
  const quoted = JSON.stringify(action.replace(/[^ -~]+/g, encodeURIComponent));
  return {
    method: 'POST',
    path: '',
    query: '',
    headers: isSoap12
      ? { 'content-type': `application/soap+xml; charset=utf-8${action && `; action=${quoted}`}` }
      : { 'content-type': 'text/xml; charset=utf-8', soapaction: quoted },
    body: [
      `<?xml version="1.0" encoding="utf-8"?><soap:Envelope xmlns:soap="${uri}"${writer.declarations}>`,
      header && `<soap:Header>${header}</soap:Header>`,
      `<soap:Body>${body}</soap:Body></soap:Envelope>`,
    ].join(''),
  };
}

export function readEnvelope({ output, faults }: SoapOperation, response: WireResponse): Answer {
  const body = bodyOf(response);
  const fault =
    typeof body === 'string'
      ? undefined
      : body.children.find(({ name, uri }) => name === 'Fault' && (uri === body.uri || !uri));
  if (fault) return refusalBy(fault, faults);
  if (!isSuccess(response)) return { kind: 'refusal', body: jsonOrTextOf(response), faults: [] };
  if (!output) return { kind: 'reply', body: null };
  if (typeof body === 'string') throw new Unfit(`it ${body}`);
  const only = onlyElementOf(output);
  if (!only) return { kind: 'reply', body: contentOf(holding(output), body) };
  const element = childOf(body, only.name);
  if (!element) throw new Unfit(`its body has no <${only.name}>`);
  return { kind: 'reply', body: valueOfElement(only, element) };
}

/** Or why there is none, which matters only for a success: a gateway's error page has none either. */
function bodyOf(response: WireResponse): XmlNode | string {
  if (/^multipart\//i.test(response.contentType)) return 'has attachments (MTOM), which cannot be read';
  try {
    const root = parseTree(charsetOf(response) ? textOf(response) : decodeXml(response.bytes));
    return (root.name === 'Envelope' && childOf(root, 'Body')) || 'is no SOAP envelope';
  } catch (error) {
    if (error instanceof MalformedXml) return error.message;
    if (error instanceof Unfit || error instanceof UnreadableFile) return 'is not text in the encoding that it names';
    throw error;
  }
}

function refusalBy(fault: XmlNode, declared: Field[]): Answer {
  const detail = childOf(fault, 'detail', 'Detail');
  const details = detail?.children.map(({ name }) => name) ?? [];
  const codes = codesOf(fault);
  const isDeclared = declared.some(({ name }) => details.includes(name));
  const typed = detail && contentOf({ ...holding(declared), isOpen: true }, detail);
  const reason = childOf(fault, 'faultstring') ?? childOf(childOf(fault, 'Reason'), 'Text');
  return {
    kind: 'refusal',
    body: { reason: reason?.text ?? '', detail: detail && details.length === 0 ? untyped(detail) : (typed ?? null) },
    // They go into messages, so nothing passes that is not a name.
    faults: [...new Set([...details, ...codes])]
      .filter((name) => /^[\p{L}_][\p{L}\d_.-]{0,99}$/u.test(name))
      .slice(0, 10),
    // A declared fault is an answer of the business, though most servers give it the code of their own failures.
    mayPass: !isDeclared && codes.some((code) => code === 'Server' || code === 'Receiver'),
  };
}

/** The most exact first. SOAP 1.1 refines a code with dots, and 1.2 with subcodes. */
function codesOf(fault: XmlNode): string[] {
  const codes: string[] = [];
  for (let code = childOf(fault, 'Code'); code; code = childOf(code, 'Subcode')) {
    codes.unshift(localPart(childOf(code, 'Value')?.text ?? ''));
  }
  const parts = localPart(childOf(fault, 'faultcode')?.text ?? '').split('.', 10);
  return [...codes, ...parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join('.'))];
}
