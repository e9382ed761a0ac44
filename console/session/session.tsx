import { Center, Loader } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { Me } from 'caseline/client';
import { createContext, type ReactNode, useContext } from 'react';
import { api, briefly, isSignedOut } from '../data/api.js';
import { currentToken } from './credentials.js';
import { SignInPage } from './sign-in-page.js';

const SignedIn = createContext<Me | undefined>(undefined);

export const useMe = (): Me => useContext(SignedIn) as Me;

/** Shows its children to someone who is signed in. The address stays, so whoever signs in again is back where they were. */
export function Session({ failure, children }: { failure?: Error; children: ReactNode }) {
  const me = useQuery({
    queryKey: ['me'],
    queryFn: async () => ((await currentToken()) ? api.getMe({}, briefly) : null),
    meta: { isFixed: true },
    staleTime: Number.POSITIVE_INFINITY,
  });
  if (me.isPending) {
    return (
      <Center h="100vh">
        <Loader role="status" aria-label="Signing in" />
      </Center>
    );
  }
  if (!me.data || isSignedOut(me.error)) return <SignInPage failure={me.error ?? failure} />;
  return <SignedIn value={me.data}>{children}</SignedIn>;
}
