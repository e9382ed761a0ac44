import type { Absence } from '../../api/routes/probes.js';
import type { ConnectorState } from '../../connectors/index.js';
import type { RelayFacts } from '../../store/health/relay.js';
import type { ServerFacts } from '../../store/health/server.js';
import type { TableSize } from '../../store/health/sizes.js';
import type { WorkFacts } from '../../store/health/work.js';
import type { Finding as Damage, RecoveryState } from '../../store/recovery/state.js';
import type { RetentionState } from '../../store/retention/state.js';
import type { KafkaFacts } from '../../streams/kafka/survey.js';
import type { Sight } from './looks.js';

export type DatabaseFacts =
  | { missingSetup: string; relay?: undefined }
  | { missingSetup?: undefined; relay: RelayFacts; recovery: RecoveryState; retention: RetentionState };

export interface StoredFacts extends WorkFacts {
  tables: TableSize[];
  /** Under the poller. */
  unsentRows?: number;
}

/** What each look finds out. */
export interface Facts {
  database: DatabaseFacts;
  /** Our own topics, and the processors' group. */
  kafka: KafkaFacts;
  connect: ConnectorState;

  /** Every group, with other teams' topics. */
  queues: KafkaFacts;
  work: StoredFacts;
  /** The topics whose schema it lacks. */
  registry: { unregistered: string[] };
  lists: { missingSetup?: string };

  server: ServerFacts;
  /** What `caseline recover` would repair. */
  damage: Damage[];
}

/** A look is absent if it does not apply, was not asked for, or needs a server that does not answer. */
export type Sights = { [Name in keyof Facts]?: Sight<Facts[Name]> };

/** How the process that looks stands itself. A command such as `status` is none. */
export interface OwnState {
  /** Why its roles do not run, if they do not. */
  absence?: Absence;
  isProcessor: boolean;
  /** Why its consumers are not reading. */
  unread: string[];
}
