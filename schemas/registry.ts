import { COMPATIBILITY, SchemaRegistry, SchemaType } from '@kafkajs/confluent-schema-registry';
import type { RegisteredSchema, SchemaCatalog } from './codec.js';
import { contracts } from './contracts.js';
import { subjectOf, type Topic } from './topics.js';

export interface RegistrySettings {
  /** The whole base URL, with its path. */
  url: string;
  credentials?: { username: string; password: string };
}

/** Old and new releases read each other's records during a rolling upgrade. */
export const compatibility = COMPATIBILITY.FULL_TRANSITIVE;

export class RegistryUnavailable extends Error {}
export class RegistryRefused extends Error {}

const requestTimeoutMs = 10_000;

interface SchemaAnswer {
  schema: string;
  schemaType?: string;
  references?: { subject: string; version: number }[];
}

/** A schema registry that speaks Confluent's API. */
export class Registry implements SchemaCatalog {
  readonly #settings: RegistrySettings;
  readonly #client: SchemaRegistry;

  constructor(settings: RegistrySettings) {
    this.#settings = settings;
    this.#client = new SchemaRegistry({
      host: settings.url,
      auth: settings.credentials,
      retry: { retries: 0 },
      middlewares: [() => ({ prepareRequest: async (next) => (await next()).enhance({ timeout: requestTimeoutMs }) })],
    });
  }

  async register(topic: Topic): Promise<void> {
    if ((await this.idOf(topic)) !== undefined) return;
    const subject = subjectOf(topic);
    try {
      await this.#client.register(schemaFor(topic), { subject, compatibility });
    } catch (cause) {
      // An earlier request, which was given up on, may have got there first.
      if ((await this.idOf(topic)) !== undefined) return;
      throw new RegistryRefused(`The schema registry refused subject ${subject}: ${(cause as Error).message}`, {
        cause,
      });
    }
  }

  async idOf(topic: Topic): Promise<number | undefined> {
    return this.#find(() => this.#client.getRegistryIdBySchema(subjectOf(topic), schemaFor(topic)));
  }

  /** Not through the client, which compiles what it fetches, and fails on much that others have registered. */
  schemaOf(id: number): Promise<RegisteredSchema | undefined> {
    return this.#find(async () => this.#registered(await this.#get(`/schemas/ids/${id}`)));
  }

  latestOf(subject: string): Promise<(RegisteredSchema & { id: number }) | undefined> {
    return this.#find(async () => {
      const answer = await this.#get<SchemaAnswer & { id: number }>(
        `/subjects/${encodeURIComponent(subject)}/versions/latest`,
      );
      return { id: answer.id, ...(await this.#registered(answer)) };
    });
  }

  async #registered(answer: SchemaAnswer): Promise<RegisteredSchema> {
    const texts = await this.#textsOf(answer, new Set());
    return { language: answer.schemaType ?? 'AVRO', texts };
  }

  async #textsOf(answer: SchemaAnswer, fetched: Set<string>): Promise<string[]> {
    // A gateway may answer in the registry's place.
    if (typeof answer?.schema !== 'string')
      throw Object.assign(new Error('its answer holds no schema'), { status: 200 });
    const texts: string[] = [];
    for (const { subject, version } of answer.references ?? []) {
      const path = `/subjects/${encodeURIComponent(subject)}/versions/${version}`;
      if (!fetched.has(path)) texts.push(...(await this.#textsOf(await this.#get(path), fetched.add(path))));
    }
    return [...texts, answer.schema];
  }

  /**
   * The client reports a dead connection as status 400 and a wrong base path as 404, so no status proves that a schema
   * is absent. A 404 is believed only if the registry then lists its subjects and gives the same answer again.
   */
  async #find<Found>(ask: () => Promise<Found>, probed = false): Promise<Found | undefined> {
    try {
      return await ask();
    } catch (cause) {
      const { status = 404, message } = cause as { status?: number; message: string };
      if (status === 401 || status === 403) throw this.#refusedCredentials();
      if (status !== 404) throw this.#unavailable(message, cause);
      if (probed) return undefined;
      await this.#probe();
      return this.#find(ask, true);
    }
  }

  async #probe(): Promise<void> {
    await this.#get('/subjects').catch((cause: Error & { status: number }) => {
      throw this.#unavailable(`${cause.message}${cause.status === 404 ? "; is the URL's path right?" : ''}`, cause);
    });
  }

  /** Its errors have a status, as the client's do. */
  async #get<Answer>(path: string): Promise<Answer> {
    const { url, credentials } = this.#settings;
    const basic = credentials && Buffer.from(`${credentials.username}:${credentials.password}`).toString('base64');
    let status = 0;
    try {
      const response = await fetch(`${url}${path}`, {
        headers: basic ? { authorization: `Basic ${basic}` } : {},
        signal: AbortSignal.timeout(requestTimeoutMs),
      });
      status = response.status;
      const body = await response.text();
      if (!response.ok) throw new Error(`${path} answers ${status}`);
      return JSON.parse(body);
    } catch (cause) {
      throw Object.assign(new Error((cause as Error).message, { cause }), { status });
    }
  }

  #unavailable(reason: string, cause?: unknown): RegistryUnavailable {
    return new RegistryUnavailable(`The schema registry at ${this.#settings.url} is unavailable: ${reason}`, { cause });
  }

  #refusedCredentials(): RegistryRefused {
    return new RegistryRefused(
      `The schema registry at ${this.#settings.url} refused the credentials. ` +
        'Check CASELINE_SCHEMA_REGISTRY_USERNAME and CASELINE_SCHEMA_REGISTRY_PASSWORD.',
    );
  }
}

const schemaFor = (topic: Topic) => ({ type: SchemaType.AVRO as const, schema: contracts[topic.contract].text });
