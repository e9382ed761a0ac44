import { ConnectUnreachable } from '../connectors/index.js';
import { RegistryUnavailable } from '../schemas/registry.js';
import { DatabaseUnavailable } from '../store/database/errors.js';
import { KafkaUnavailable } from '../streams/kafka/errors.js';
import { type Loop, waitOutOutages } from '../streams/service.js';
import { UsageError } from './usage-error.js';

/** SQLSTATE classes that waiting will not heal at a start: sign-in, a missing database, missing rights. */
const misconfigured = /^(28|3D|42)/;

/** At a start, waits for servers that are not up yet, but gives up at once on settings that are wrong. */
export async function whenServersAnswer<Result>(
  loop: Loop,
  work: () => Promise<Result>,
  urlSetting = 'CASELINE_DATABASE_URL',
): Promise<Result> {
  const isOutage = (error: unknown): boolean =>
    [DatabaseUnavailable, KafkaUnavailable, RegistryUnavailable, ConnectUnreachable].some(
      (kind) => error instanceof kind,
    );
  const tryOnce = () =>
    work().catch((error) => {
      if (!(error instanceof DatabaseUnavailable && misconfigured.test(error.sqlState ?? ''))) throw error;
      throw new UsageError(
        `PostgreSQL refused: ${(error.cause as Error).message}. Check ${urlSetting} and that user's rights.`,
      );
    });
  return waitOutOutages(loop, tryOnce, isOutage);
}
