import { basename } from 'node:path';
import type { Json } from '../../../engine/json.js';
import { canonicalJson } from '../../../engine/json-values.js';
import { type Contract, type JsonSchema, type Operation, UnusableContract } from '../contracts/contract.js';
import { objectOf, reachedFrom } from '../contracts/definitions.js';
import { isOwnHeader } from '../own-headers.js';
import { Directions } from './directions.js';
import { Documents, fieldsOf, itemsOf, type Located } from './documents.js';
import { kindOfMedia, preferredOf } from './media.js';
import { readResponse } from './read-response.js';
import { Schemas } from './schemas.js';
import { type Body, type Parameter, placeholder, writeRequest } from './write-request.js';

const methods = ['get', 'put', 'post', 'delete', 'options', 'head', 'patch'];

interface Reading {
  documents: Documents;
  schemas: Schemas;
}

type Described<Part> = Part & { schema: JsonSchema; isRequired: boolean };

export function readOpenApi(file: string, text: string): Contract {
  const documents = new Documents();
  const schemas = new Schemas(documents);
  const { openapi, swagger, paths } = fieldsOf(documents.root(file, text));
  if (swagger) throw new UnusableContract(`${basename(file)} is Swagger 2. Convert it, such as with swagger2openapi.`);
  if (!/^3(\.[01]\b|$)/.test(`${openapi}`)) {
    throw new UnusableContract(`${basename(file)} is neither WSDL nor OpenAPI, whose "openapi" must be 3.0 or 3.1.`);
  }

  const operations = new Map<string, Operation>();
  const listed = documents.follow(file, paths);
  for (const [path, given] of Object.entries(listed.value).filter(([key]) => key.startsWith('/'))) {
    const item = documents.follow(listed.file, given);
    for (const method of methods.filter((each) => item.value[each])) {
      const own = documents.follow(item.file, item.value[method]);
      const id = own.value.operationId;
      const name = typeof id === 'string' && id && !operations.has(id) ? id : `${method.toUpperCase()} ${path}`;
      operations.set(name, operationOf({ documents, schemas }, method.toUpperCase(), path, item, own));
    }
  }

  const used = () => [...operations.values()].flatMap(({ request, reply }) => [request, reply]);
  const directions = new Directions(reachedFrom(used(), schemas.define), schemas.names);
  for (const operation of operations.values()) {
    operation.request = directions.forRequest(operation.request);
    operation.reply = directions.forReply(operation.reply);
  }
  return { protocol: 'http', files: documents.files, definitions: reachedFrom(used(), directions.define), operations };
}

function operationOf(reading: Reading, method: string, path: string, item: Located, own: Located): Operation {
  const parameters = parametersOf(reading, path, [item, own]);
  const body = ['GET', 'HEAD'].includes(method) ? undefined : bodyOf(reading, own);
  const successes = successesOf(reading, own);
  const replies = [...new Map(successes.map(({ schema }) => [canonicalJson(schema), schema])).values()];
  const accepted = new Map(successes.map(({ status, mediaType }) => [status, mediaType]));

  function section(name: string, place: string, more: JsonSchema = {}) {
    const fields = parameters.filter((each) => each.place === place);
    return { name, schema: { ...objectOf(fields), ...more }, isRequired: fields.some((each) => each.isRequired) };
  }
  const sections = [
    ...[section('path', 'path'), section('query', 'query')].filter(({ name }) =>
      parameters.some(({ place }) => place === name),
    ),
    section('headers', 'header', { additionalProperties: true }),
    ...(body ? [{ name: 'body', schema: body.schema, isRequired: body.isRequired }] : []),
  ];
  return {
    summary: typeof own.value.summary === 'string' ? own.value.summary : undefined,
    request: objectOf(sections),
    reply: replies.length > 1 ? { anyOf: replies } : (replies[0] ?? {}),
    obstacle: parameters.map(obstacleIn).find(Boolean),
    write: (request) => writeRequest({ method, path, parameters, body, accepted: [...accepted.values()] }, request),
    read: (response) => readResponse(accepted, response),
  };
}

function obstacleIn({ name, place, isRequired }: Described<Parameter>): string | undefined {
  if (place === 'cookie') return isRequired ? `it requires the cookie "${name}"` : undefined;
  if (['path', 'query', 'header'].includes(place)) return undefined;
  return `its parameter "${name}" is in "${place}", and not in the path, the query or a header`;
}

/** An operation's own take the place of its path's. */
function parametersOf(reading: Reading, path: string, owners: Located[]): Described<Parameter>[] {
  const inPath = [...path.matchAll(placeholder)].map(([, name = '']) => name);
  const undeclared = inPath.map((name) => ({ file: '', value: { name, in: 'path' } }));
  const declared = owners.flatMap(({ file, value }) =>
    itemsOf(value.parameters).map((each) => reading.documents.follow(file, each)),
  );
  const all = [...undeclared, ...declared].map((each) => parameterOf(reading, each));
  return [...new Map(all.map((each) => [`${each.place} ${each.name}`, each])).values()].filter(({ place, name }) =>
    place === 'path' ? inPath.includes(name) : place !== 'header' || !(isOwnHeader(name) || /^accept$/i.test(name)),
  );
}

function parameterOf({ schemas }: Reading, { file, value }: Located): Described<Parameter> {
  const place = `${value.in}`;
  const [content] = Object.values(fieldsOf(value.content));
  const style = content ? 'json' : `${value.style ?? (place === 'query' ? 'form' : 'simple')}`;
  const schema = schemas.convert(file, value.schema ?? fieldsOf(content).schema ?? { type: 'string' });
  return {
    name: `${value.name}`,
    place,
    style,
    explode: (value.explode ?? style === 'form') === true,
    schema: typeof value.description === 'string' ? { ...schema, description: value.description } : schema,
    isRequired: place === 'path' || value.required === true,
  };
}

function bodyOf(reading: Reading, own: Located): Described<Body> | undefined {
  const given = reading.documents.follow(own.file, own.value.requestBody);
  const { mediaType, media, schema } = contentOf(reading, given);
  if (!mediaType) return undefined;
  const object = reading.documents.follow(given.file, media.schema);
  const isFile = (field: Json | undefined): boolean => {
    const { format, contentMediaType, items } = reading.documents.follow(object.file, field).value;
    return format === 'binary' || !!contentMediaType || fieldsOf(items).format === 'binary';
  };
  const fields = Object.entries(kindOfMedia(mediaType) === 'multipart' ? fieldsOf(object.value.properties) : {});
  return {
    mediaType,
    encoding: fieldsOf(media.encoding),
    files: fields.filter(([, field]) => isFile(field)).map(([name]) => name),
    schema,
    isRequired: given.value.required === true,
  };
}

function successesOf(reading: Reading, own: Located) {
  const { file, value } = reading.documents.follow(own.file, own.value.responses);
  const statuses = Object.keys(value).filter((status) => /^2(\d\d|XX)$/i.test(status));
  return (statuses.length === 0 && value.default ? ['default'] : statuses).map((status) => {
    const { mediaType, schema } = contentOf(reading, reading.documents.follow(file, value[status]));
    // Many contracts leave out what a 200 holds, so only a 204 is taken to be empty.
    return { status: status.toUpperCase(), mediaType, schema: status === '204' ? { type: 'null' } : schema };
  });
}

function contentOf({ schemas }: Reading, { file, value }: Located) {
  const content = fieldsOf(value.content);
  const mediaType = preferredOf(Object.keys(content));
  const media = fieldsOf(mediaType ? content[mediaType] : undefined);
  const kind = mediaType ? kindOfMedia(mediaType) : 'json';
  const plain: JsonSchema = { type: 'string', description: `${mediaType}${kind === 'bytes' ? ', in base64' : ''}` };
  const schema = kind === 'text' || kind === 'bytes' ? plain : schemas.convert(file, media.schema);
  return { mediaType, media, schema };
}
