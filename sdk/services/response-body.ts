import { decodeText, UnreadableFile } from '../../engine/index.js';
import type { Json } from '../../engine/json.js';
import { parseJson } from '../../schemas/parse-json.js';
import { Unfit, type WireResponse } from './contracts/contract.js';

export const isSuccess = ({ status }: WireResponse): boolean => status >= 200 && status < 300;

/** `decode` is for a body whose content type names no charset. */
export function textOf({ bytes, contentType }: WireResponse, decode = decodeText): string {
  const charset = /;\s*charset\s*=\s*"?([\w.:-]+)/i.exec(contentType)?.[1];
  try {
    return charset ? decodeText(bytes, charset) : decode(bytes);
  } catch (error) {
    if (error instanceof UnreadableFile) throw new Unfit('its bytes are not text in the charset that it names');
    throw error;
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
