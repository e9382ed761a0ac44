import { faultOfAddress } from '../../sdk/services/address.js';
import type { Access } from '../../sdk/services/keyring.js';
import { shortestSecret } from '../../sdk/services/secrets.js';
import type { GivenCredentials, ServiceConfig } from '../../sdk/services/service.types.js';
import { UsageError } from '../usage-error.js';
import { fileContents } from './readers.js';
import { type Environment, type Settings, suffixOf } from './settings.js';

export type Services = [name: string, config: ServiceConfig][];
type Service = Services[number];

export const partsOf = {
  token: ['token'],
  password: ['username', 'password'],
  oauth: ['clientId', 'clientSecret', 'tokenUrl'],
} as const;

const isAddress = (part: string): boolean => part === 'url' || part === 'tokenUrl';
const signInParts = ({ credentials }: ServiceConfig): readonly string[] => (credentials ? partsOf[credentials] : []);
const allParts = (config: ServiceConfig): string[] => [...(config.contract ? ['url'] : []), ...signInParts(config)];
const secretParts = (config: ServiceConfig): string[] => signInParts(config).filter((part) => !isAddress(part));

const variableOf = (service: string, part: string): string =>
  `CASELINE_SERVICE_${service.replaceAll('-', '_')}_${part.replace(/[A-Z]/, '_$&')}`.toUpperCase();

export const variablesOf = ([service, config]: Service): string[] =>
  allParts(config).map((part) => variableOf(service, part));

function isAnySet(environment: Environment, service: string, parts: readonly string[], suffix = ''): boolean {
  const variables = parts.map((part) => variableOf(service, part));
  return variables.some((each) => environment[each + suffix]?.trim() || environment[`${each}_FILE${suffix}`]?.trim());
}

/** The address and credentials of each service. Reports every fault at once, and never quotes a value. */
export function readServices(settings: Settings, services: Services): Map<string, Access> {
  return readParts(settings, services, ([, config]) => allParts(config));
}

/** The same, of which this namespace need not have been given all. */
export function readThoseSet(settings: Settings, services: Services): Map<string, Access> {
  const { SERVICES, NAMESPACE } = settings;
  return readParts(settings, services, ([service, config]) =>
    [config.contract ? ['url'] : [], signInParts(config)]
      .filter((parts) => ['', suffixOf(NAMESPACE)].some((suffix) => isAnySet(SERVICES, service, parts, suffix)))
      .flat(),
  );
}

function readParts(
  { SERVICES, NAMESPACE, TENANTS }: Settings,
  services: Services,
  wanted: (service: Service) => string[],
): Map<string, Access> {
  const faults: string[] = [];
  const own = suffixOf(NAMESPACE);

  function suffixFor([service, config]: Service, part: string): string {
    // Credentials all come from one place: a tenant's own username is never paired with the shared password, and the
    // shared password is never sent to a tenant's own address.
    const [decisive, shared] = isAddress(part) ? [[part], [part]] : [allParts(config), secretParts(config)];
    const isOwn = isAnySet(SERVICES, service, decisive, own) || (TENANTS && !isAnySet(SERVICES, service, shared));
    return isOwn ? own : '';
  }

  function read(service: string, part: string, suffix: string): string {
    const [direct, file] = [variableOf(service, part) + suffix, `${variableOf(service, part)}_FILE${suffix}`];
    const [text, path] = [SERVICES[direct]?.trim(), SERVICES[file]?.trim()];
    try {
      if (text && path) throw new Error(`not be set along with ${direct}`);
      const value = path ? fileContents(path).trim() : text;
      if (value) return checked(part, value);
      if (path) throw new Error('name a file that is not empty');
      const use =
        part === 'url' ? `it is the address of the service "${service}"` : `it signs in to the service "${service}"`;
      faults.push(`Set ${direct} or ${file}: ${use}.`);
    } catch (error) {
      faults.push(`${path ? file : direct} must ${(error as Error).message}.`);
    }
    return '';
  }

  const given = services.map((entry): [string, Access] => {
    const [service, config] = entry;
    const values = wanted(entry).map((part) => [part, read(service, part, suffixFor(entry, part))]);
    const { url, ...credentials } = Object.fromEntries(values);
    const hasCredentials = Object.keys(credentials).length > 0;
    return [service, { config, url, credentials: hasCredentials ? (credentials as GivenCredentials) : undefined }];
  });
  if (faults.length > 0) throw new UsageError(faults.join('\n'));
  return new Map(given);
}

function checked(part: string, value: string): string {
  if (/\p{Cc}/u.test(value)) throw new Error('hold one line, with no control characters');
  const fault = isAddress(part) && faultOfAddress(value);
  if (fault) throw new Error(fault);
  if (part === 'token' && /[^ -\xff]/.test(value)) throw new Error('hold only Latin-1 text, as a header can carry');
  if (part === 'username' && value.includes(':')) throw new Error('hold no colon, which Basic sign-in cannot carry');
  if (['token', 'password', 'clientSecret'].includes(part) && value.length < shortestSecret) {
    throw new Error(`hold at least ${shortestSecret} characters, or it cannot be told from a case's data`);
  }
  return value;
}

/** The variables that give each service its stand-in's address and credentials, where it has no others. */
export function standInsFor(environment: Environment, services: Services): Environment {
  const variables = services.flatMap(([service, config]) =>
    Object.entries(config.standIn ?? {})
      .filter(([part]) => !isAnySet(environment, service, isAddress(part) ? [part] : secretParts(config)))
      .map(([part, value]) => [variableOf(service, part), value]),
  );
  return Object.fromEntries(variables);
}
