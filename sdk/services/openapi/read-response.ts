import type { Json } from '../../../engine/json.js';
import { parseJson } from '../../../schemas/parse-json.js';
import { type Answer, Unfit, type WireResponse } from '../contracts/contract.js';
import { isSuccess, jsonOrTextOf, textOf } from '../response-body.js';
import { kindOfMedia } from './media.js';

/** `accepted` has the media type that the contract promises, by status. */
export function readResponse(accepted: ReadonlyMap<string, string | undefined>, response: WireResponse): Answer {
  if (!isSuccess(response)) return { kind: 'refusal', body: jsonOrTextOf(response), faults: [] };
  const promised = accepted.get(`${response.status}`) ?? [...accepted.values()].find(Boolean);
  return { kind: 'reply', body: bodyOf(promised, response) };
}

/** The contract decides, since the schema follows from it, and since many servers label JSON as text. */
function bodyOf(promised: string | undefined, response: WireResponse): Json {
  const kind = promised && response.status !== 204 ? kindOfMedia(promised) : undefined;
  if (kind === 'bytes') return Buffer.from(response.bytes).toString('base64');
  if (kind === 'text') return textOf(response);
  if (kind !== 'json' || promised?.includes('*') || response.bytes.length === 0) return jsonOrTextOf(response);
  const text = textOf(response);
  try {
    return parseJson(text) as Json;
  } catch {
    throw new Unfit('it is not JSON');
  }
}
