import { PGlite, protocol } from '@electric-sql/pglite';
import type { Connection, Driver } from '../../../store/database/database.js';
import { type Column, readAnswer, readDescription, rowOf } from './answers.js';
import { blankDatabase } from './blank-database.js';
import { takeSnapshot } from './snapshot.js';

interface Prepared {
  name: string;
  parameterTypes: number[];
  columns: Column[];
  /** Those with which it was first run. */
  example: unknown[];
}

const { serialize } = protocol;

const settings = ['shared_buffers=16MB', 'plan_cache_mode=force_generic_plan', 'search_path=public,pg_catalog'];

/** Comes before PostgreSQL's own in the search path. */
const countedUuids = [
  'create sequence public.uuids',
  `create function public.gen_random_uuid() returns uuid language sql as $$select md5(nextval('public.uuids')::text)::uuid$$`,
];

/** PostgreSQL in memory, with one session. It answers at once, and plans each statement once. */
export class Postgres {
  readonly #pglite: PGlite;
  #prepared = new Map<string, Prepared>();

  /** For the simulator's own use, between the processes' turns. */
  readonly driver: Driver = {
    connect: async () => ({ query: async (sql, parameters) => this.run(sql, parameters), release() {} }),
    close: async () => {},
  };

  static async start(): Promise<Postgres> {
    const startParams = [...PGlite.defaultStartParams, ...settings.flatMap((setting) => ['-c', setting])];
    const postgres = new Postgres(await PGlite.create({ startParams, loadDataDir: await blankDatabase() }));
    for (const sql of ['set search_path = public, pg_catalog', ...countedUuids]) postgres.run(sql);
    return postgres;
  }

  private constructor(pglite: PGlite) {
    this.#pglite = pglite;
  }

  run(sql: string, parameters: unknown[] = []): Awaited<ReturnType<Connection['query']>> {
    const prepared = this.#prepare(sql, parameters);
    const { rows, command } = readAnswer(this.#exchange(this.#bind(prepared, parameters), serialize.execute({})));
    return { rows: rows.map((row) => rowOf(row, prepared.columns)), command };
  }

  /** Returns what brings it back to this moment. */
  snapshot(): () => void {
    const [restore, prepared] = [takeSnapshot(this.#pglite), new Map(this.#prepared)];
    return () => {
      restore();
      this.#prepared = new Map(prepared);
    };
  }

  /** Returns what plans, without running them, the statements that it has met so far. */
  rememberStatements(): () => void {
    const met = [...this.#prepared];
    return () => {
      for (const [sql, { example }] of met) {
        try {
          this.#exchange(this.#bind(this.#prepare(sql, example), example));
        } catch {
          // It names a table that is not there yet, and is planned when it is next run.
        }
      }
    };
  }

  #prepare(sql: string, example: unknown[]): Prepared {
    const known = this.#prepared.get(sql);
    if (known) return known;
    const name = `s${this.#prepared.size}`;
    const described = this.#exchange(serialize.parse({ name, text: sql }), serialize.describe({ type: 'S', name }));
    const prepared = { name, example, ...readDescription(described, this.#pglite.parsers) };
    this.#prepared.set(sql, prepared);
    return prepared;
  }

  #bind({ name, parameterTypes }: Prepared, parameters: unknown[]): Uint8Array {
    const values = parameters.map((value, index) => {
      if (value === null || value === undefined) return null;
      return Buffer.isBuffer(value) ? value : (this.#pglite.serializers[parameterTypes[index] ?? 0] ?? String)(value);
    });
    return serialize.bind({ statement: name, values });
  }

  #exchange(...requests: Uint8Array[]): Uint8Array {
    return this.#pglite.execProtocolRawSync(Buffer.concat([...requests, serialize.sync()]));
  }
}
