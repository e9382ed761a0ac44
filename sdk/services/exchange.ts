import type { WireRequest, WireResponse } from './contracts/contract.js';

export const defaultTimeoutMs = 30_000;

/** A service that asks for more is tried again after this long. */
const longestWaitMs = 24 * 3_600_000;

export interface Received extends WireResponse {
  headers: Record<string, string>;
}

/** No whole answer came. The message is the system's code for why, since its own text may quote the request. */
export class NoAnswer extends Error {
  override readonly name = 'NoAnswer';
}

export class TooLarge extends Error {
  override readonly name = 'TooLarge';

  constructor(readonly status: number) {
    super();
  }
}

/** One request and its answer. A redirect is an answer like any other: whoever follows it would let the service choose a host. */
export async function exchange(
  url: URL,
  { method, headers, body }: Pick<WireRequest, 'method' | 'headers' | 'body'>,
  { signal, maxBytes }: { signal: AbortSignal; maxBytes: number },
): Promise<Received> {
  try {
    const response = await fetch(url, { method, headers, body, signal, redirect: 'manual' });
    const chunks: Uint8Array[] = [];
    let size = 0;
    // Counted as it is unpacked, so that a small compressed body cannot fill the memory.
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > maxBytes) throw new TooLarge(response.status);
      chunks.push(chunk);
    }
    const received = Object.fromEntries(response.headers);
    const contentType = received['content-type'] ?? '';
    return { status: response.status, headers: received, contentType, bytes: Buffer.concat(chunks) };
  } catch (error) {
    if (error instanceof TooLarge || signal.aborted) throw error;
    const { code, message } = Object(Object(error).cause);
    throw new NoAnswer(`${code ?? (message === 'bad port' ? 'a port that fetch refuses' : 'the request failed')}`);
  }
}

export const mayPass = (status: number): boolean => status === 408 || status === 429 || status >= 500;

/** The header is a number of seconds or a date. */
export function retryAfterMsOf({ headers }: Received): number | undefined {
  const text = headers['retry-after'] ?? '';
  const waitMs = /^\d+$/.test(text) ? 1000 * Number(text) : Date.parse(text) - Date.now();
  return waitMs > 0 ? Math.min(waitMs, longestWaitMs) : undefined;
}
