import { Keyring } from '../sdk/services/keyring.js';
import { keepOutOfLog } from './log.js';
import { readCredentials } from './settings/credentials.js';
import type { Site } from './site.js';

/** Reads what a worker of these pools needs, and refuses if any is missing. With no pools it reads nothing. */
export function keyringFor({ settings, project }: Site, pools: readonly string[]): Keyring {
  const needed = project.services.filter(([, service]) =>
    (service.pools ?? pools).some((pool) => pools.includes(pool)),
  );
  const given = readCredentials(settings, needed);
  keepOutOfLog(given.values());
  return new Keyring(given, 'Declare it under "services" in caseline.config.ts, for the pool that runs this task.');
}
