import { expect, test } from 'vitest';
import { callerFrom } from '../../api/tokens/claims.js';
import { readSettings } from '../../cli/settings/settings.js';
import { waysInOf } from '../../cli/settings/tenants.js';

const provider = { CASELINE_OIDC_ISSUER: 'https://id.example/', CASELINE_OIDC_AUDIENCE: 'caseline' };

function read(settings: object, claims: object) {
  const named = Object.entries(settings).map(([name, value]) => [`CASELINE_OIDC_${name}`, value]);
  return callerFrom(claims, waysInOf(readSettings({ ...provider, ...Object.fromEntries(named) })).trust.claims);
}

test.each([
  [
    'Keycloak',
    { ROLES_CLAIMS: 'realm_access.roles, resource_access.cases.example.roles' },
    {
      sub: 'ann',
      groups: ['north'],
      realm_access: { roles: ['uma_authorization', 'case-worker'] },
      resource_access: { 'cases.example': { roles: ['operator'] }, other: { roles: ['admin'] } },
    },
  ],
  [
    'Entra ID',
    { USER_CLAIM: 'oid', ROLES: 'Cases.Work=case-worker,Cases.Work=operator' },
    { sub: 'pairwise', oid: 'ann', groups: ['north'], roles: ['Cases.Work', 'admin'] },
  ],
  [
    'Auth0',
    { ROLES_CLAIMS: 'https://example.com/roles', GROUPS_CLAIMS: 'https://example.com/app.groups' },
    {
      sub: 'ann',
      'https://example.com/roles': ['case-worker', 'operator'],
      'https://example.com/app': { groups: ['north'] },
    },
  ],
  [
    'Okta',
    { ROLES_CLAIMS: 'groups,scp', ROLES: 'north=case-worker,cn=ops=operator' },
    { sub: 'ann', groups: 'north', scp: ['cn=ops'] },
  ],
])("claims in %s's layout are read", (_, settings, claims) => {
  expect(read(settings, claims)).toEqual({ user: 'ann', groups: ['north'], roles: ['case-worker', 'operator'] });
});

test('what is no name grants nothing', () => {
  const claims = { sub: 'ann', roles: { admin: true }, groups: [7, null, '', 'a\0', ['nested']] };

  expect(read({ ROLES_CLAIMS: 'roles,constructor.name', ROLES: 'Object=admin' }, claims)).toEqual({
    user: 'ann',
    groups: [],
    roles: [],
  });
});

test.each([
  [{ ISSUER: 'http://id.example' }, /_ISSUER must be an https address/],
  [{ ISSUER: 'http://127.0.0.1.example' }, /_ISSUER must be an https address/],
  [{ AUDIENCE: '' }, /_AUDIENCE must be set along with CASELINE_OIDC_ISSUER/],
  [{ ROLES: 'desk=clerk' }, /_ROLES must be a list of name=role, with roles from case-worker/],
  [{ ROLES_CLAIMS: 'roles,' }, /_ROLES_CLAIMS must be a list/],
])('the settings %j are refused', (settings, fault) => {
  expect(() => read(settings, {})).toThrow(fault);
});

test('an email address names a user only once the provider has verified it', () => {
  const userWith = (more: object) => read({ USER_CLAIM: 'email' }, { email: 'ann@example.com', ...more }).user;

  for (const verified of [true, 'true']) expect(userWith({ email_verified: verified })).toBe('ann@example.com');
  for (const verified of [false, 'false', undefined]) {
    expect(() => userWith({ email_verified: verified })).toThrow('not verified');
  }
});
