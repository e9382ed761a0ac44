import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Program } from '../child.js';
import type { JvmSite, Tuning } from './site.js';

const TUNING: Record<Tuning, string[]> = {
  'quick-start': ['-XX:TieredStopAtLevel=1', '-Xms256m', '-Xmx512m'],
  throughput: ['-Xms512m', '-Xmx1g'],
};

/** Runs in the server's folder, so that its settings can use relative paths, which need no quoting and can move. */
export function jvm({ java, folder, tuning }: JvmSite, args: string[]): Program {
  return {
    command: java,
    args: [
      '-XX:+UseSerialGC',
      '-XX:+ExitOnOutOfMemoryError',
      '-Djava.net.preferIPv4Stack=true',
      ...TUNING[tuning],
      ...args,
    ],
    cwd: folder,
    // Java decodes paths by the locale, and in the default one it cannot open any with a letter outside ASCII.
    env: { ...process.env, LC_ALL: 'C.UTF-8' },
  };
}

/** One of the programs that ship with Kafka. */
export function kafkaJvm(site: JvmSite, mainClass: string, args: string[]): Program {
  const logging = `-Dlog4j2.configurationFile=${new URL('./log4j2.properties', import.meta.url)}`;
  return jvm(site, [logging, '-cp', join(site.jars, 'kafka', '*'), mainClass, ...args]);
}

/** Writes a Java properties file into the server's folder, and returns its name. */
export async function writeProperties({ folder }: JvmSite, settings: Record<string, string | number>): Promise<string> {
  const name = 'server.properties';
  const lines = Object.entries(settings).map(([key, value]) => `${key}=${escapeProperty(String(value))}\n`);
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, name), lines.join(''));
  return name;
}

/** Java reads these files as Latin-1, with backslash escapes. */
function escapeProperty(value: string): string {
  return value.replace(/[^ -~]|\\/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
