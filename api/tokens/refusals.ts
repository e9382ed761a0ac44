import { Refusal } from '../../store/refusal.js';

// None of these quotes the token or a claim of it: a refusal may be logged, and anyone can make a token up.

export const badToken = (cause: string, fix: string): Refusal => new Refusal('NOT_SIGNED_IN', cause, fix);

const howToSignIn =
  'Send "Authorization: Bearer <token>", with an access token, an API key or CASELINE_ADMIN_TOKEN. "caseline dev" prints that.';

export const noToken = (): Refusal => badToken('The request has no token.', howToSignIn);

/** Also for a tenant that is not served here, so that nobody learns which ones are. */
export const unknownToken = (): Refusal =>
  badToken(
    'The token is not known.',
    `${howToSignIn} Where CASELINE_OIDC_TENANT_CLAIM is set, that claim of an access token must name one tenant.`,
  );
