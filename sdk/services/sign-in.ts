import type { Credentials } from '../../streams/worker/handler.types.js';
import { OAuthTokens } from './oauth-tokens.js';
import { basicOf } from './secrets.js';
import type { GivenCredentials, ServiceConfig } from './service.types.js';

/** How one tenant signs in to one service. */
export interface SignIn {
  credentials(): Promise<Credentials>;
  /** Only where others can be had: the service has refused these. */
  forget?(refused: Credentials): void;
}

const bearing = (token: string): Credentials => ({ authorization: `Bearer ${token}`, username: null, secret: token });

export function signInWith(
  service: string,
  given: GivenCredentials,
  config: ServiceConfig,
  onToken: (token: string) => void,
): SignIn {
  if ('token' in given) return { credentials: async () => bearing(given.token) };
  if ('password' in given) {
    const { username, password: secret } = given;
    return { credentials: async () => ({ authorization: `Basic ${basicOf(given)}`, username, secret }) };
  }
  const tokens = new OAuthTokens(service, given, config, onToken);
  return { credentials: async () => bearing(await tokens.current()), forget: ({ secret }) => tokens.forget(secret) };
}
