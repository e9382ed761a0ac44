import type { Json } from '../../engine/json.js';
import { parseJson } from '../../schemas/parse-json.js';
import { Unfit, type WireResponse } from './contracts/contract.js';

export const isSuccess = ({ status }: WireResponse): boolean => status >= 200 && status < 300;

export const charsetOf = ({ contentType }: WireResponse): string | undefined =>
  /;\s*charset\s*=\s*"?([\w.:-]+)/i.exec(contentType)?.[1];

export function textOf(response: WireResponse): string {
  try {
    const decoder = new TextDecoder(charsetOf(response), { fatal: true });
    // Unless it streams, Node 20 reads windows-1252 as Latin-1.
    return decoder.decode(response.bytes, { stream: true }) + decoder.decode();
  } catch {
    throw new Unfit('it is not text in the charset that it names, or else in UTF-8');
  }
}

/** For a body of which the contract promises nothing. */
export function jsonOrTextOf({ bytes }: WireResponse): Json {
  const text = new TextDecoder().decode(bytes);
  try {
    return parseJson(text) as Json;
  } catch {
    return text || null;
  }
}
