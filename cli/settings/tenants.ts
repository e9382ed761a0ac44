import type { SignInProvider } from '../../api/console.js';
import type { WaysIn } from '../../api/tokens/passes.js';
import { UsageError } from '../usage-error.js';
import { type Environment, readSharedSettings, type Settings, variableFor } from './settings.js';

/** The settings of each namespace that a command is for: all of CASELINE_TENANTS, or the one in CASELINE_NAMESPACE. */
export function readTenants(environment: Environment): Settings[] {
  const { TENANTS, NAMESPACE } = readSharedSettings(environment);
  const all = (TENANTS ?? [NAMESPACE]).map((name) => readSharedSettings({ ...environment, CASELINE_NAMESPACE: name }));
  const faults = all.flatMap((one, index) => all.slice(0, index).flatMap((other) => confusionsOf(other, one)));
  if (faults.length > 0) throw new UsageError(faults.join('\n'));
  return environment.CASELINE_NAMESPACE?.trim() ? all.filter((each) => each.NAMESPACE === NAMESPACE) : all;
}

export function waysInOf(settings: Settings): WaysIn {
  const { NAMESPACE: namespace, OIDC_ISSUER: issuer, OIDC_AUDIENCE: audiences, OIDC_TENANT_CLAIM: claim } = settings;
  const claims = {
    user: settings.OIDC_USER_CLAIM,
    groups: settings.OIDC_GROUPS_CLAIMS,
    roles: settings.OIDC_ROLES_CLAIMS,
    grants: settings.OIDC_ROLES,
  };
  const tenant = claim === undefined ? undefined : { claim, value: settings.OIDC_TENANT ?? namespace };
  const trust = issuer && audiences ? { issuer, audiences, claims, tenant } : undefined;
  return { namespace, adminToken: settings.ADMIN_TOKEN, trust };
}

/** Tenants that share a provider and a client share its button, since the token tells them apart. */
export function providersOf(tenants: Settings[]): SignInProvider[] {
  const providers = tenants.flatMap(
    ({ OIDC_ISSUER: issuer, OIDC_CLIENT_ID: clientId, OIDC_SCOPE: scope, OIDC_PARAMETERS }) =>
      issuer && clientId
        ? { issuer, clientId, scope, parameters: Object.fromEntries(new URLSearchParams(OIDC_PARAMETERS)) }
        : [],
  );
  return [...new Map(providers.map((provider) => [`${provider.issuer} ${provider.clientId}`, provider])).values()];
}

/** How one token could lead to both tenants. */
function confusionsOf(...pair: [Settings, Settings]): string[] {
  const [one, other] = [waysInOf(pair[0]), waysInOf(pair[1])];
  const both = `The tenants ${one.namespace} and ${other.namespace}`;
  const faults: string[] = [];
  if (one.adminToken && one.adminToken === other.adminToken) {
    const own = variableFor('ADMIN_TOKEN', other.namespace);
    faults.push(`${both} have the same admin token. Give each its own, as in ${own}.`);
  }
  if (one.trust && one.trust.issuer === other.trust?.issuer) {
    const [first, second] = [one.trust.tenant, other.trust.tenant];
    if (!first || first.claim !== second?.claim) {
      faults.push(
        `${both} have the same issuer. Name the one claim that tells them apart in CASELINE_OIDC_TENANT_CLAIM.`,
      );
    } else if (first.value === second.value) {
      const own = variableFor('OIDC_TENANT', other.namespace);
      faults.push(`${both} have the same value in the claim "${first.claim}". Give each its own, as in ${own}.`);
    }
  }
  return faults;
}
