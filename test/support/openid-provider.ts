import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import Provider from 'oidc-provider';

export const audience = 'https://caseline.example';

export function newSigningKey() {
  const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const kid = randomUUID();
  return { kid, privateKey, publicKey, jwk: { ...privateKey.export({ format: 'jwk' }), kid } };
}

/** A real OpenID provider on loopback. Its tokens come from its token endpoint, with the claims that the test asks for. */
export async function startProvider() {
  let handle: RequestListener;
  const server = createServer((request, response) => {
    if (request.url !== '/token') provider.asked.push(request.url);
    if (provider.answerInstead && request.url !== '/token') provider.answerInstead(request, response);
    else handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${server.address().port}`;

  const provider = {
    issuer,
    keys: [],
    /** The paths that were asked for, but for the token endpoint. */
    asked: [],
    answerInstead: undefined,
    /** It signs with the first. */
    publish(...keys) {
      provider.keys = keys;
      handle = new Provider(issuer, configWith(keys)).callback();
    },
    /** Makes it a provider for people, at which this one is always signed in. Its tokens last for 20 seconds. */
    admitConsole(redirectUri: string, { sub: accountId, ...claims }) {
      const oidc = new Provider(issuer, configForPeople(provider.keys, redirectUri, claims));
      const callback = oidc.callback();
      handle = async (request, response) => {
        if (!request.url.startsWith('/interaction/')) return callback(request, response);
        const grant = new oidc.Grant({ accountId, clientId: 'console' });
        grant.addOIDCScope('openid');
        await oidc.interactionFinished(request, response, {
          login: { accountId },
          consent: { grantId: await grant.save() },
        });
      };
    },
    async issue(claims = {}, resource = audience): Promise<string> {
      const response = await fetch(`${issuer}/token`, {
        method: 'POST',
        headers: { authorization: `Basic ${btoa('desk:secret')}`, claims: encodeURIComponent(JSON.stringify(claims)) },
        body: new URLSearchParams({ grant_type: 'client_credentials', resource }),
      });
      const body = await response.json();
      if (!response.ok) throw new Error(JSON.stringify(body));
      return body.access_token;
    },
    stop: () => void server.close().closeAllConnections(),
  };
  provider.publish(newSigningKey());
  return provider;
}

const configForPeople = (keys, redirectUri: string, claims: object) => ({
  jwks: configWith(keys).jwks,
  cookies: { keys: ['secret'] },
  clients: [
    {
      client_id: 'console',
      token_endpoint_auth_method: 'none',
      grant_types: ['authorization_code', 'refresh_token'],
      redirect_uris: [redirectUri],
    },
  ],
  ttl: { AccessToken: 20, RefreshToken: 600, IdToken: 600, Grant: 600, Session: 600, Interaction: 600 },
  clientBasedCORS: () => true,
  issueRefreshToken: () => true,
  findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
  extraTokenClaims: () => claims,
  features: {
    devInteractions: { enabled: false },
    resourceIndicators: { ...configWith(keys).features.resourceIndicators, useGrantedResource: () => true },
  },
});

const configWith = (keys) => ({
  jwks: { keys: keys.map(({ jwk }) => jwk) },
  clients: [
    {
      client_id: 'desk',
      client_secret: 'secret',
      grant_types: ['client_credentials'],
      redirect_uris: [],
      response_types: [],
    },
  ],
  ttl: { ClientCredentials: 600 },
  features: {
    devInteractions: { enabled: false },
    clientCredentials: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo: (_, resource) => ({ scope: '', audience: resource, accessTokenFormat: 'jwt' }),
    },
  },
  formats: {
    customizers: {
      jwt(context, _, { payload }) {
        for (const [name, value] of Object.entries(JSON.parse(decodeURIComponent(context.get('claims'))))) {
          payload[name] = value ?? undefined;
        }
      },
    },
  },
});
