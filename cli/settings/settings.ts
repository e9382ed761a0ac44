import { UsageError } from '../usage-error.js';
import { table } from './table.js';

export const defaultPort = 8080;

export type SettingName = keyof typeof table;
export type Settings = { [Name in SettingName]: (typeof table)[Name]['default'] };
export type Environment = Record<string, string | undefined>;

const prefix = 'CASELINE_';

/** Each of a set is useless without the others. */
const companions: SettingName[][] = [
  ['KAFKA_SASL_MECHANISM', 'KAFKA_USERNAME', 'KAFKA_PASSWORD'],
  ['KAFKA_CERT_FILE', 'KAFKA_KEY_FILE'],
  ['SCHEMA_REGISTRY_USERNAME', 'SCHEMA_REGISTRY_PASSWORD'],
];

/** Reports every fault at once. An empty variable counts as not set. */
export function readSettings(environment: Environment): Settings {
  const given = (name: string): string => environment[prefix + name]?.trim() ?? '';
  const faults: string[] = [];
  const values = Object.entries(table).map(([name, setting]) => {
    try {
      return [name, given(name) ? setting.read(given(name)) : setting.default];
    } catch (error) {
      faults.push(`${prefix}${name} must ${(error as Error).message}.`);
      return [];
    }
  });
  for (const names of companions) {
    const missing = names.filter((name) => !given(name));
    if (missing.length > 0 && missing.length < names.length) {
      faults.push(`${spell(missing)} must be set along with ${spell(names.filter(given))}.`);
    }
  }
  if (faults.length > 0) throw new UsageError(faults.join('\n'));
  return Object.fromEntries(values);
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
  return Object.keys(environment).filter((name) => name.startsWith(prefix) && !(name.slice(prefix.length) in table));
}

const spell = (names: string[]): string => names.map((name) => prefix + name).join(', ');
