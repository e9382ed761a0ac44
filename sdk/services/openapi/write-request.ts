import type { Json, Variables } from '../../../engine/json.js';
import { isObject, ownValue } from '../../../engine/json-values.js';
import { Unfit, type WireRequest } from '../contracts/contract.js';
import { isHeaderName, isOwnHeader } from '../own-headers.js';
import { fieldsOf } from './documents.js';
import { kindOfMedia } from './media.js';
import { inQuery, inSegment, type Styled, textOf } from './styles.js';

export const placeholder = /{([^{}]+)}/g;

export interface Parameter extends Styled {
  /** OpenAPI's `in`. */
  place: string;
}

export interface Body {
  mediaType: string;
  /** OpenAPI's, by field. */
  encoding: Variables;
  /** The fields of a multipart body that are files. */
  files: string[];
}

interface Route {
  method: string;
  path: string;
  parameters: Parameter[];
  body?: Body;
  accepted: (string | undefined)[];
}

export function writeRequest(route: Route, request: Variables): WireRequest {
  // Some contracts tell operations on one path apart by a query or a fragment.
  const [template = '', fixedQuery] = route.path.replace(/#.*/, '').split('?');
  const query = route.parameters
    .filter(({ place }) => place === 'query')
    .flatMap((parameter) => inQuery(parameter, ownValue(fieldsOf(request.query), parameter.name)));
  const accept = [
    ...new Set(route.accepted.flatMap((type) => type?.replace(/^\*\/\*/, 'application/json, */*') ?? [])),
  ];
  const { type, body } = route.body && request.body !== undefined ? written(route.body, request.body) : noBody;
  return {
    method: route.method,
    path: pathOf(template, route.parameters, fieldsOf(request.path)),
    query: [...(fixedQuery ? [fixedQuery] : []), ...query].join('&'),
    headers: {
      ...(accept.length > 0 && { accept: accept.join(', ') }),
      ...headersOf(route.parameters, fieldsOf(request.headers)),
      ...(type && { 'content-type': type }),
    },
    body,
  };
}

const parameterNamed = (parameters: Parameter[], place: string, name: string): Styled =>
  parameters.find((each) => each.place === place && each.name === name) ?? { name, style: 'simple', explode: false };

function pathOf(template: string, parameters: Parameter[], values: Variables): string {
  const filled = (segment: string): string =>
    segment.replace(placeholder, (_, name: string) => {
      const text = inSegment(parameterNamed(parameters, 'path', name), ownValue(values, name), encodeURIComponent);
      // An encoded slash counts too, since some servers decode a path before they resolve its dots.
      if (/^(%2F|%5C)*$|(^|%2F|%5C)\.\.?($|%2F|%5C|%3B)/.test(text)) {
        throw new Unfit(`/path/${name} is empty, "." or "..", or has such a part, and so would name another path`);
      }
      return text;
    });
  return template.split('/').map(filled).join('/');
}

function headersOf(parameters: Parameter[], values: Variables): Record<string, string> {
  const given = Object.entries(values).filter(([, value]) => value !== null);
  const headers = given.map(([name, value]) => {
    if (!isHeaderName(name)) throw new Unfit('/headers has a name that no header can have');
    if (isOwnHeader(name)) throw new Unfit(`/headers/${name} cannot be set by a request`);
    const text = inSegment(parameterNamed(parameters, 'header', name), value, String);
    if (/[^\t\x20-\x7e\xa0-\xff]/.test(text)) throw new Unfit(`/headers/${name} must be one line of Latin-1 text`);
    return [name.toLowerCase(), text];
  });
  return Object.fromEntries(headers);
}

type Written = { type?: string; body?: WireRequest['body'] };

const noBody: Written = {};

function written(body: Body, value: Json): Written {
  const type = body.mediaType.includes('*') ? undefined : body.mediaType;
  switch (kindOfMedia(body.mediaType)) {
    case 'json':
      return { type: type ?? 'application/json', body: JSON.stringify(value) };
    case 'form':
      return { type, body: formOf(body, value) };
    case 'multipart':
      return { body: multipartOf(body, value) };
    case 'text':
      return { type: `${type ?? 'text/plain'}`.replace(/(;.*)?$/, '; charset=utf-8'), body: textOf(value) };
    case 'bytes':
      return { type: type ?? 'application/octet-stream', body: bytesOf('/body', value) };
  }
}

function formOf({ encoding }: Body, value: Json): string {
  const pairs = entriesOf(value).flatMap(([name, field]) => {
    const { style, explode = (style ?? 'form') === 'form' } = fieldsOf(ownValue(encoding, name));
    const usual = isObject(field) ? 'json' : 'form';
    return inQuery({ name, style: `${style ?? usual}`, explode: explode === true }, field);
  });
  return pairs.join('&');
}

function multipartOf({ encoding, files }: Body, value: Json): FormData {
  const form = new FormData();
  for (const [name, field] of entriesOf(value)) {
    const { contentType = 'application/octet-stream' } = fieldsOf(ownValue(encoding, name));
    const [type] = `${contentType}`.split(',');
    for (const item of [field].flat().filter((each) => each !== null)) {
      if (files.includes(name)) form.append(name, new Blob([bytesOf(`/body/${name}`, item)], { type }), name);
      else form.append(name, textOf(item));
    }
  }
  return form;
}

function entriesOf(value: Json): [string, Json][] {
  if (!isObject(value)) throw new Unfit('/body must be an object, since it is sent as a form');
  return Object.entries(value);
}

function bytesOf(place: string, value: Json): Buffer {
  if (typeof value !== 'string' || /[^\w+/=\s-]/.test(value)) throw new Unfit(`${place} must be base64`);
  return Buffer.from(value, 'base64');
}
