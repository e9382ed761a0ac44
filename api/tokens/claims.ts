import { storableText } from '../../engine/storable.js';
import { isReservedName } from '../../store/rights/api-keys.js';
import { type Caller, Role } from '../../store/rights/callers.js';
import { badToken } from './refusals.js';

/** Where a provider puts what Caseline needs to know. */
export interface ClaimNames {
  user: string;
  groups: string[];
  roles: string[];
  /** The provider's names with the roles that they grant. Without it, a role's own name grants it. */
  grants?: [name: string, role: Role][];
}

const ownNames = Role.enum.map((role): [string, Role] => [role, role]);

export function callerFrom(claims: object, { grants = ownNames, ...where }: ClaimNames): Caller {
  const user = claimAt(claims, where.user);
  if (!isName(user)) {
    throw badToken(
      `The token names no user: its claim "${where.user}" is missing, or is no text of up to 255 characters.`,
      'Have the provider add that claim, or name another in CASELINE_OIDC_USER_CLAIM.',
    );
  }
  // At many providers people can type in any address, and would get the cases of whoever has it.
  if (where.user === 'email' && !isTrue(claimAt(claims, 'email_verified'))) {
    throw badToken(
      "The token's email address is not verified.",
      'Verify it at the provider, which must then set the claim "email_verified".',
    );
  }
  if (isReservedName(user)) {
    throw badToken("The token's user has a name that Caseline reserves for itself.", 'Sign in as another user.');
  }
  const held = new Set(where.roles.flatMap((path) => namesAt(claims, path)));
  return {
    user,
    groups: [...new Set(where.groups.flatMap((path) => namesAt(claims, path)))],
    roles: [...new Set(grants.filter(([name]) => held.has(name)).map(([, role]) => role))],
  };
}

/** Providers write a list of one as the bare value. */
export const namesAt = (claims: object, path: string): string[] => [claimAt(claims, path)].flat().filter(isName);

const isTrue = (value: unknown): boolean => value === true || value === 'true';

const isName = (value: unknown): value is string =>
  typeof value === 'string' && value !== '' && storableText(value, 255) === value;

/** A dot leads into an object, as in `realm_access.roles`, or is part of a name, as in `https://example.com/roles`. */
function claimAt(claims: unknown, path: string): unknown {
  if (typeof claims !== 'object' || claims === null) return undefined;
  for (let end = path.length; end > 0; end = path.lastIndexOf('.', end - 1)) {
    if (!Object.hasOwn(claims, path.slice(0, end))) continue;
    const value = (claims as Record<string, unknown>)[path.slice(0, end)];
    return end === path.length ? value : claimAt(value, path.slice(end + 1));
  }
}
