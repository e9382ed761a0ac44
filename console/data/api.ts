import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { CaselineError, createClient } from 'caseline/client';
import { currentToken } from '../session/credentials.js';

export const api = createClient({ url: new URL('..', location.href).href, token: currentToken });

/** For a read: long enough to reach another instance, and short enough not to leave a person guessing. */
export const briefly = { retryForMs: 2500 };

export const hasCode = (error: unknown, ...codes: string[]): error is CaselineError =>
  error instanceof CaselineError && codes.includes(error.code);

/** Caseline has answered, and asking again will not help. */
export const isRefusal = (error: unknown): boolean =>
  error instanceof CaselineError && error.status >= 400 && error.status < 500;

export const isSignedOut = (error: unknown): boolean => hasCode(error, 'NOT_SIGNED_IN');

/** Asking who is signed in then fails too, which brings up the sign-in page. */
function checkSession(error: Error): void {
  if (isSignedOut(error) && !queries.getQueryState(['me'])?.error)
    void queries.refetchQueries({ queryKey: ['me'] }, { cancelRefetch: false });
}

export const queries: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: checkSession }),
  mutationCache: new MutationCache({ onError: checkSession }),
  // The client retries, and knows what is worth it. A server on this machine answers even while the browser is offline.
  defaultOptions: {
    queries: { retry: false, networkMode: 'always', refetchOnWindowFocus: false },
    mutations: { networkMode: 'always' },
  },
});

/** Reads again all that is on the page, but for what cannot change or has a pace of its own, unless that has failed. */
export const refresh = (): Promise<void> =>
  queries.invalidateQueries({
    predicate: ({ meta, state, queryKey }) => !meta?.isFixed || (!!state.error && queryKey[0] !== 'me'),
  });
