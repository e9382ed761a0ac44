import { UsageError } from '../usage-error.js';
import { retentionFault } from './retention.js';
import { table } from './table.js';

export const defaultPort = 8080;

export type SettingName = keyof typeof table;
export type Settings = { [Name in SettingName]: (typeof table)[Name]['default'] } & {
  /** The variables with credentials, unread: the project says which there must be. */
  SERVICES: Environment;
};
export type Environment = Record<string, string | undefined>;

const prefix = 'CASELINE_';
const ofService = /^SERVICE_[A-Z0-9_]+_(URL|TOKEN|USERNAME|PASSWORD|CLIENT_ID|CLIENT_SECRET)(_FILE)?$/;

/** Each of a set is useless without the others. */
const companions: SettingName[][] = [
  ['KAFKA_SASL_MECHANISM', 'KAFKA_USERNAME', 'KAFKA_PASSWORD'],
  ['OIDC_ISSUER', 'OIDC_AUDIENCE'],
  ['KAFKA_CERT_FILE', 'KAFKA_KEY_FILE'],
  ['SCHEMA_REGISTRY_USERNAME', 'SCHEMA_REGISTRY_PASSWORD'],
];

/** These belong to the process. A tenant may have its own value of any other. */
const ofProcess: string[] = [
  'NAMESPACE',
  'TENANTS',
  'RELAY',
  'DATA_DIR',
  'LOG_LEVEL',
  'HOST',
  'PORT',
  'TRUSTED_PROXIES',
  'METRICS_TOKEN',
  'PG_BIN',
  'CACHE_DIR',
] satisfies SettingName[];

/** The relay that `setup` plans for. A running process follows the database instead. */
export const relayOf = ({ RELAY = 'debezium' }: Settings): NonNullable<Settings['RELAY']> => RELAY;

export const suffixOf = (namespace: string): string => `_FOR_${namespace.toUpperCase()}`;

/** The variable that sets `name` for one tenant alone. */
export const variableFor = (name: string, namespace: string): string => prefix + name + suffixOf(namespace);

/** For a command that works on one namespace. Where there are several tenants, it must be told which. */
export function readSettings(environment: Environment): Settings {
  const settings = readSharedSettings(environment);
  if (!settings.TENANTS || environment.CASELINE_NAMESPACE?.trim()) return settings;
  const [sole, ...others] = settings.TENANTS;
  if (others.length === 0) return readSharedSettings({ ...environment, CASELINE_NAMESPACE: sole });
  throw new UsageError(
    `This command works on one tenant. Set CASELINE_NAMESPACE to one of ${settings.TENANTS.join(', ')}.`,
  );
}

/**
 * For a command that needs no namespace. If one is named, its own values go first.
 * Reports every fault at once. An empty variable counts as not set.
 */
export function readSharedSettings(environment: Environment): Settings {
  const textOf = (variable: string): string => environment[variable]?.trim() ?? '';
  const named = textOf('CASELINE_NAMESPACE');
  const isOwn = (name: string): boolean => textOf(variableFor(name, named)) !== '' && !ofProcess.includes(name);
  const variableOf = (name: string): string => (isOwn(name) ? variableFor(name, named) : prefix + name);
  const given = (name: string): string => textOf(variableOf(name));
  const faults: string[] = [];
  const values = Object.entries(table).map(([name, setting]) => {
    try {
      return [name, given(name) ? setting.read(given(name)) : setting.default];
    } catch (error) {
      faults.push(`${variableOf(name)} must ${(error as Error).message}.`);
      return [];
    }
  });
  const services = Object.entries(environment).filter(([name]) => name.startsWith(`${prefix}SERVICE_`));
  const settings: Settings = { ...Object.fromEntries(values), SERVICES: Object.fromEntries(services) };
  const tooShort = faults.length === 0 && retentionFault(settings, variableOf);
  if (tooShort) faults.push(tooShort);
  // What all tenants share may be half of a set, such as the audience, which each completes with its own issuer.
  for (const names of named || !given('TENANTS') ? companions : []) {
    const missing = names.filter((name) => !given(name));
    if (missing.length > 0 && missing.length < names.length) {
      faults.push(`${spell(missing)} must be set along with ${names.filter(given).map(variableOf).join(', ')}.`);
    }
  }
  if (named && given('OIDC_TENANT') && !given('OIDC_TENANT_CLAIM')) {
    faults.push(`${variableOf('OIDC_TENANT')} is set, but keeps nobody out without CASELINE_OIDC_TENANT_CLAIM.`);
  }
  if (isOwn('DATABASE_URL') && given('CONNECT_DATABASE_URL') && !isOwn('CONNECT_DATABASE_URL')) {
    const missing = variableFor('CONNECT_DATABASE_URL', named);
    faults.push(`Set ${missing} along with ${variableOf('DATABASE_URL')}, or Debezium would read the shared database.`);
  }
  if (named && settings.TENANTS?.includes(named) === false) {
    faults.push(`CASELINE_NAMESPACE must be one of CASELINE_TENANTS (${settings.TENANTS.join(', ')}), or not be set.`);
  }
  if (faults.length > 0) throw new UsageError(faults.join('\n'));
  return settings;
}

/** For the settings that only some commands need. */
export function demand<Name extends SettingName>(
  settings: Settings,
  names: Name[],
  purpose: string,
): { [Each in Name]: NonNullable<Settings[Each]> } {
  const missing = names.filter((name) => settings[name] === undefined);
  if (missing.length > 0) throw new UsageError(`Set ${spell(missing)}: ${purpose}`);
  return settings as { [Each in Name]: NonNullable<Settings[Each]> };
}

/** Likely misspelt. No error, because Kubernetes makes up such variables for a service that is named caseline. */
export function unknownSettings(environment: Environment): string[] {
  const { CASELINE_TENANTS = '', CASELINE_NAMESPACE = '' } = environment;
  const namespaces = [...CASELINE_TENANTS.split(','), CASELINE_NAMESPACE].map((each) => each.trim()).filter(Boolean);
  const isKnown = (name: string): boolean =>
    name in table ||
    ofService.test(name) ||
    namespaces.map(suffixOf).some((suffix) => name.endsWith(suffix) && isOfTenant(name.slice(0, -suffix.length)));
  const isOfTenant = (name: string): boolean => ofService.test(name) || (name in table && !ofProcess.includes(name));
  return Object.keys(environment).filter((name) => name.startsWith(prefix) && !isKnown(name.slice(prefix.length)));
}

const spell = (names: string[]): string => names.map((name) => prefix + name).join(', ');
