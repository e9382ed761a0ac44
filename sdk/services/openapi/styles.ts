import type { Json } from '../../../engine/json.js';
import { isObject } from '../../../engine/json-values.js';

/** How a parameter is written. `style` is one of OpenAPI's, or `json` for a parameter that has a `content`. */
export interface Styled {
  name: string;
  style: string;
  explode: boolean;
}

export const textOf = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));

const delimiters = new Map([
  ['spaceDelimited', '%20'],
  ['pipeDelimited', '%7C'],
]);

/** As `name=value` pairs. A null is left out. */
export function inQuery({ name, style, explode }: Styled, value: Json | undefined): string[] {
  const pair = (key: string, item: Json): string => `${encodeURIComponent(key)}=${encodeURIComponent(textOf(item))}`;
  if (value === undefined || value === null) return [];
  if (style === 'json') return [pair(name, JSON.stringify(value))];
  if (typeof value !== 'object') return [pair(name, value)];
  if (style === 'deepObject') {
    return Object.entries(value).flatMap(([key, item]) => inQuery({ name: `${name}[${key}]`, style, explode }, item));
  }
  if (explode) return Object.entries(value).map(([key, item]) => pair(isObject(value) ? key : name, item));
  const items = itemsIn(value, false, encodeURIComponent);
  return [`${encodeURIComponent(name)}=${items.join(delimiters.get(style) ?? ',')}`];
}

/** For a path or a header. */
export function inSegment(
  { name, style, explode }: Styled,
  value: Json | undefined,
  encode: (text: string) => string,
): string {
  if (value === undefined || value === null) return '';
  if (style === 'json') return encode(JSON.stringify(value));
  const items = itemsIn(value, explode, encode);
  if (style === 'label') return `.${items.join(explode ? '.' : ',')}`;
  if (style !== 'matrix') return items.join(',');
  if (!explode) return `;${encode(name)}=${items.join(',')}`;
  return items.map((item) => (isObject(value) ? `;${item}` : `;${encode(name)}=${item}`)).join('');
}

function itemsIn(value: Json, explode: boolean, encode: (text: string) => string): string[] {
  if (!isObject(value)) return [value].flat().map((item) => encode(textOf(item)));
  return Object.entries(value).map(([key, item]) => `${encode(key)}${explode ? '=' : ','}${encode(textOf(item))}`);
}
