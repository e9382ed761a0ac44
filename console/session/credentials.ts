import type { UserManager } from 'oidc-client-ts';

// The browser holds the token, and sends it with each request. No server keeps a session, and there is no cookie.

export interface Provider {
  issuer: string;
  clientId: string;
  scope: string;
  parameters: Record<string, string>;
}

const announced = document.querySelector<HTMLMetaElement>('meta[name=sign-in]')?.content ?? '';
export const { providers, takesLinks }: { providers: Provider[]; takesLinks: boolean } = JSON.parse(
  decodeURIComponent(announced),
);

const [tokenKey, providerKey] = ['caseline.token', 'caseline.provider'];
const home = location.origin + location.pathname;

const typedToken = (): string | null => sessionStorage.getItem(tokenKey) ?? localStorage.getItem(tokenKey);
const keyOf = ({ issuer, clientId }: Provider): string => `${issuer} ${clientId}`;
const lastProvider = (): Provider | undefined =>
  providers.find((each) => keyOf(each) === localStorage.getItem(providerKey));

let manager: UserManager | undefined;

async function managerFor({ issuer, clientId, scope, parameters }: Provider): Promise<UserManager> {
  const { UserManager } = await import('oidc-client-ts');
  return new UserManager({
    authority: issuer,
    client_id: clientId,
    scope,
    extraQueryParams: parameters,
    redirect_uri: home,
    post_logout_redirect_uri: home,
    // It would use a frame where there is no refresh token, and the page allows none.
    automaticSilentRenew: false,
  });
}

/** Takes up whatever the page was opened with: a token from `caseline dev`, or the provider's answer. */
export async function arrive(): Promise<void> {
  const given = /^#token=(.+)/.exec(location.hash)?.[1];
  if (given) {
    history.replaceState(null, '', home);
    if (takesLinks) return keepToken(decodeURIComponent(given), 'on this device');
  }
  const provider = lastProvider();
  if (!provider || typedToken()) return;
  manager = await managerFor(provider);
  if (new URLSearchParams(location.search).has('state')) {
    const answer = location.href;
    history.replaceState(null, '', home);
    // Forgotten until it has worked, or a refusal would lead straight back to the provider.
    localStorage.removeItem(providerKey);
    const { state } = await manager.signinRedirectCallback(answer);
    localStorage.setItem(providerKey, keyOf(provider));
    history.replaceState(null, '', home + state);
  } else if (!(await manager.getUser())) {
    // A new tab. The provider still knows the user.
    await signInAt(provider);
  }
}

export function keepToken(token: string, where: 'in this tab' | 'on this device'): void {
  forgetToken();
  (where === 'in this tab' ? sessionStorage : localStorage).setItem(tokenKey, token);
}

function forgetToken(): void {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(tokenKey);
}

/** The code flow, with PKCE. */
export async function signInAt(provider: Provider): Promise<void> {
  forgetToken();
  localStorage.setItem(providerKey, keyOf(provider));
  await (await managerFor(provider)).signinRedirect({ state: location.hash });
}

const renewBeforeSeconds = 30;
let renewal: Promise<unknown> | undefined;

/** Empty if nobody has signed in. */
export async function currentToken(): Promise<string> {
  const typed = typedToken();
  if (typed || !manager) return typed ?? '';
  const user = await manager.getUser();
  if (user?.refresh_token && (user.expires_in ?? 0) < renewBeforeSeconds) {
    // A refresh token may be good for one use only. If renewing fails, the API's refusal leads to the sign-in page.
    renewal ??= manager
      .signinSilent()
      .catch(() => {})
      .finally(() => {
        renewal = undefined;
      });
    await renewal;
  }
  return (await manager.getUser())?.access_token ?? '';
}

export async function signOut(): Promise<void> {
  const user = await manager?.getUser();
  sessionStorage.clear();
  for (const key of Object.keys(localStorage)) if (key.startsWith('caseline.')) localStorage.removeItem(key);
  if (user && (await manager?.metadataService.getEndSessionEndpoint().catch(() => undefined))) {
    return manager?.signoutRedirect({ id_token_hint: user.id_token });
  }
  history.replaceState(null, '', home);
  location.reload();
}
