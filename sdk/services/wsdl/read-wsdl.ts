import { basename } from 'node:path';
import type { OperationElement } from 'soap/lib/wsdl/elements.js';
import { type Contract, type JsonSchema, type Operation, UnusableContract } from '../contracts/contract.js';
import { objectOf, reachedFrom } from '../contracts/definitions.js';
import { type Message, onlyElementOf, readEnvelope, type SoapOperation, writeEnvelope } from './envelope.js';
import { loadWsdl } from './load-wsdl.js';
import { type Field, holding } from './shape.js';
import { ShapeSchemas } from './shape-schemas.js';
import { childOf, childrenOf, localPart, type XmlNode } from './xml-tree.js';
import { Xsd } from './xsd.js';

const soap12Uri = 'http://schemas.xmlsoap.org/wsdl/soap12/';

interface Reading {
  /** A top-level part of any of the files. */
  find(kind: string, name: string | undefined): XmlNode | undefined;
  xsd: Xsd;
}

const named = (nodes: XmlNode[], name: string): XmlNode | undefined =>
  nodes.find(({ attributes }) => attributes.get('name') === name);

/** `soap:address` is never read. Where an operation has several bindings, the first is taken. */
export async function readWsdl(file: string, text: string): Promise<Contract> {
  const { definitions, trees } = await loadWsdl(file, text);
  const parts = [...trees.values()].flatMap((root) => root.children);
  const byName = new Map(parts.map((node) => [`${node.name} ${node.attributes.get('name')}`, node]));
  const reading: Reading = { find: (kind, name = '') => byName.get(`${kind} ${localPart(name)}`), xsd: new Xsd(trees) };
  const schemas = new ShapeSchemas();

  const operations = new Map<string, Operation>();
  for (const [bindingName, { methods }] of Object.entries(definitions.bindings)) {
    const binding = reading.find('binding', bindingName);
    for (const [name, method] of Object.entries(methods)) {
      const bound = named(childrenOf(binding, 'operation'), name);
      const abstract = named(childrenOf(reading.find('portType', binding?.attributes.get('type')), 'operation'), name);
      if (!bound || !abstract || !method.input || operations.has(name)) continue;
      const isEncoded = [method.inputSoap, method.outputSoap].some((each) => each?.use === 'encoded');
      const namespace = definitions.$targetNamespace ?? '';
      const isSoap12 = childOf(binding, 'binding')?.uri === soap12Uri;
      const soap = isEncoded
        ? unsupported
        : { isSoap12, ...messagesOf(reading, { name, namespace, method, bound, abstract }) };
      operations.set(name, {
        ...operationOf(soap, schemas),
        summary: childOf(abstract, 'documentation')?.text.trim().replace(/\s+/g, ' ') || undefined,
        obstacle: isEncoded ? 'it has use="encoded", and only "literal" is supported' : undefined,
      });
    }
  }
  if (operations.size === 0) {
    throw new UnusableContract(
      `${basename(file)} binds no operation to SOAP over HTTP. Name the file that has the <binding>.`,
    );
  }
  const used = [...operations.values()].flatMap(({ request, reply }) => [request, reply]);
  return { protocol: 'soap', files: [...trees.keys()], definitions: reachedFrom(used, schemas.define), operations };
}

const unsupported: SoapOperation = { isSoap12: false, action: '', input: [], headers: holding([]), faults: [] };

interface Declared {
  name: string;
  namespace: string;
  method: OperationElement;
  /** The operation in the binding. */
  bound: XmlNode;
  /** The operation in the port type. */
  abstract: XmlNode;
}

/** `soap` keeps only the first part of a message, which may be a header, so the parts are taken from the files. */
function messagesOf({ find, xsd }: Reading, { name, namespace, method, bound, abstract }: Declared) {
  function partsOf(node: XmlNode | undefined): XmlNode[] {
    const message = node?.attributes.get('message');
    const found = find('message', message);
    if (message && !found) throw new UnusableContract(`the message ${message} of "${name}" is declared nowhere.`);
    return childrenOf(found, 'part');
  }
  const headersOf = (direction: string): XmlNode[] =>
    childrenOf(childOf(bound, direction), 'header').flatMap(
      (header) => named(partsOf(header), header.attributes.get('part') ?? '') ?? [],
    );

  function messageOf(direction: 'input' | 'output'): Message {
    const body = childOf(childOf(bound, direction), 'body')?.attributes;
    const chosen = body?.get('parts')?.split(/\s+/);
    const fields = partsOf(childOf(abstract, direction))
      .filter((part) => chosen?.includes(part.attributes.get('name') ?? '') ?? !headersOf(direction).includes(part))
      .map((part) => xsd.partOfMessage(part));
    if (method.style !== 'rpc') return fields;
    const [wrapper, shape] = [direction === 'input' ? name : `${name}Response`, holding(fields)];
    return [
      { key: wrapper, name: wrapper, uri: body?.get('namespace') ?? namespace, isRequired: true, shape: () => shape },
    ];
  }

  const optional = (part: XmlNode): Field => ({ ...xsd.partOfMessage(part), isRequired: false });
  return {
    action: childOf(bound, 'operation')?.attributes.get('soapAction') ?? '',
    input: messageOf('input'),
    headers: holding(headersOf('input').map(optional)),
    output: childOf(abstract, 'output') && messageOf('output'),
    faults: childrenOf(abstract, 'fault').flatMap(partsOf).map(optional),
  };
}

function operationOf(soap: SoapOperation, schemas: ShapeSchemas): Operation {
  function schemaOf(message: Message): JsonSchema {
    const only = onlyElementOf(message);
    return only ? schemas.of({ ...only, isNillable: false }) : schemas.inline(holding(message));
  }
  const content = onlyElementOf(soap.input)?.shape() ?? holding(soap.input);
  const isRequired = content.kind === 'simple' || !!content.text || content.fields.some((field) => field.isRequired);
  return {
    request: objectOf([
      ...(soap.headers.fields.length > 0
        ? [{ name: 'headers', schema: schemas.inline(soap.headers), isRequired: false }]
        : []),
      { name: 'body', schema: schemaOf(soap.input), isRequired },
    ]),
    reply: soap.output ? schemaOf(soap.output) : { type: 'null' },
    write: (request) => writeEnvelope(soap, request),
    read: (response) => readEnvelope(soap, response),
  };
}
