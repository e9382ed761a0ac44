import { shortestSecret } from '../../sdk/services/secrets.js';
import type { GivenCredentials, ServiceConfig } from '../../sdk/services/service.types.js';
import { UsageError } from '../usage-error.js';
import { fileContents } from './readers.js';
import { type Environment, type Settings, suffixOf } from './settings.js';

export type Services = [name: string, config: ServiceConfig][];

const partsOf = { token: ['token'], password: ['username', 'password'] } as const;

const variableOf = (service: string, part: string): string =>
  `CASELINE_SERVICE_${service.replaceAll('-', '_')}_${part}`.toUpperCase();

function isSet(environment: Environment, [service, { credentials }]: Services[number], suffix = ''): boolean {
  const variables = partsOf[credentials].map((part) => variableOf(service, part));
  return variables.some((each) => environment[each + suffix]?.trim() || environment[`${each}_FILE${suffix}`]?.trim());
}

/** By service. Reports every fault at once, and never quotes a value. */
export function readCredentials(
  { SERVICES, NAMESPACE, TENANTS }: Settings,
  services: Services,
): Map<string, GivenCredentials> {
  const faults: string[] = [];
  const own = suffixOf(NAMESPACE);

  function read(service: string, part: string, suffix: string): string {
    const [direct, file] = [variableOf(service, part) + suffix, `${variableOf(service, part)}_FILE${suffix}`];
    const [text, path] = [SERVICES[direct]?.trim(), SERVICES[file]?.trim()];
    try {
      if (text && path) throw new Error(`not be set along with ${direct}`);
      const value = path ? fileContents(path).trim() : text;
      if (value) return checked(part, value);
      if (path) throw new Error('name a file that is not empty');
      faults.push(`Set ${direct} or ${file}: handlers sign in to the service "${service}" with it.`);
    } catch (error) {
      faults.push(`${path ? file : direct} must ${(error as Error).message}.`);
    }
    return '';
  }

  const given = services.map((entry) => {
    // All from one place: a tenant's own username must never be paired with the shared password.
    const isOwn = isSet(SERVICES, entry, own) || (TENANTS && !isSet(SERVICES, entry));
    const [service, { credentials }] = entry;
    const parts = partsOf[credentials].map((part) => [part, read(service, part, isOwn ? own : '')]);
    return [service, Object.fromEntries(parts)] as const;
  });
  if (faults.length > 0) throw new UsageError(faults.join('\n'));
  return new Map(given);
}

function checked(part: string, value: string): string {
  if (/\p{Cc}/u.test(value)) throw new Error('hold one line, with no control characters');
  if (part === 'username' && value.includes(':')) throw new Error('hold no colon, which Basic sign-in cannot carry');
  if (part !== 'username' && value.length < shortestSecret) {
    throw new Error(`hold at least ${shortestSecret} characters, or it cannot be told from a case's data`);
  }
  return value;
}

/** The services whose credentials this namespace has been given. */
export const thoseSet = ({ SERVICES, NAMESPACE }: Settings, services: Services): Services =>
  services.filter((entry) => isSet(SERVICES, entry) || isSet(SERVICES, entry, suffixOf(NAMESPACE)));

/** The variables that give each service its stand-in, if it has nothing else. */
export function standInsFor(environment: Environment, services: Services): Environment {
  const variables = services
    .filter((entry) => !isSet(environment, entry))
    .flatMap(([service, { standIn = {} }]) =>
      Object.entries(standIn).map(([part, value]) => [variableOf(service, part), value]),
    );
  return Object.fromEntries(variables);
}
