import { outboundPool } from '../schemas/topics.js';
import { Keyring } from '../sdk/services/keyring.js';
import type { EquippedHook } from '../store/archiving/archive.types.js';
import { archiveHook } from './config/services.js';
import { keptOutOfLog } from './log.js';
import { readServices } from './settings/services.js';
import type { Site } from './site.js';

/** Reads what these pools, or the hook, need, and refuses if any is missing. For no users it reads nothing. */
export function keyringFor({ settings, project }: Site, users: readonly string[]): Keyring {
  const withHandlers = project.pools.filter((pool) => pool !== outboundPool);
  const needed = project.services.filter(([, { usedBy = withHandlers }]) =>
    usedBy.some((user) => users.includes(user)),
  );
  const howToSupply = 'Declare it under "services" in caseline.config.ts, and check its "usedBy".';
  return new Keyring(readServices(settings, needed), howToSupply, keptOutOfLog);
}

export function equippedHookOf(site: Site): EquippedHook | undefined {
  const hook = site.project.config.beforeArchive;
  return hook ? keyringFor(site, [archiveHook]).equipHook(hook) : undefined;
}
