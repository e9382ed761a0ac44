import type avro from 'avsc';
import { type ContractName, contracts, type Records } from './contracts.js';
import type { Topic } from './topics.js';

/** Gives schemas their ids. Each method throws only when it cannot tell, so that an outage never looks like poison. */
export interface SchemaCatalog {
  register(topic: Topic): Promise<void>;
  /** The id of the schema that this release writes to the topic, if it is registered. */
  idOf(topic: Topic): Promise<number | undefined>;
  schemaOf(id: number): Promise<avro.Type | undefined>;
}

export class SchemaNotRegistered extends Error {}

export type Decoded<Record> = { record: Record } | { fault: string };
type Reader = (body: Buffer) => unknown;

/** The Confluent wire format: a zero byte and the schema's id come before the Avro body. */
const headerBytes = 5;

export class Codec {
  readonly #catalog: SchemaCatalog;
  readonly #ids = new Map<string, number>();
  /** By contract and writer's id. Making a resolver takes a hundred times as long as using it. */
  readonly #readers = new Map<string, Reader>();

  /** Looks up every id now, so that encoding inside a transaction never waits for the registry. */
  static async open(catalog: SchemaCatalog, topics: Topic[]): Promise<Codec> {
    const codec = new Codec(catalog);
    for (const topic of topics) {
      const id = await catalog.idOf(topic);
      if (id === undefined) throw new SchemaNotRegistered(`the schema of topic ${topic.name} is not registered`);
      codec.#ids.set(topic.name, id);
      codec.#readers.set(`${topic.contract} ${id}`, (body) => contracts[topic.contract].type.fromBuffer(body));
    }
    return codec;
  }

  private constructor(catalog: SchemaCatalog) {
    this.#catalog = catalog;
  }

  encode<Name extends ContractName>(topic: Topic<Name>, record: Records[Name]): Buffer {
    const id = this.#ids.get(topic.name);
    if (id === undefined) throw new Error(`Topic ${topic.name} is not part of this namespace.`);
    const header = Buffer.alloc(headerBytes);
    header.writeInt32BE(id, 1);
    return Buffer.concat([header, contracts[topic.contract].type.toBuffer(record)]);
  }

  /** Returns a fault for a value that will never decode. Throws only if the catalog cannot be asked: try again then. */
  async decode<Name extends ContractName>(contract: Name, value: Buffer | null): Promise<Decoded<Records[Name]>> {
    if (value === null) return { fault: 'The record has no value.' };
    if (value.length < headerBytes || value[0] !== 0) {
      return { fault: 'The value is not in the Confluent wire format: a zero byte, a schema id, then Avro.' };
    }
    const id = value.readInt32BE(1);
    const read = this.#readers.get(`${contract} ${id}`) ?? (await this.#fetchReader(contract, id));
    if (!read) return { fault: `The value names schema ${id}, and the registry has no Avro schema with that id.` };
    try {
      return { record: read(value.subarray(headerBytes)) as Records[Name] };
    } catch (error) {
      return { fault: `The value (schema ${id}) cannot be read as a ${contract}: ${(error as Error).message}` };
    }
  }

  async #fetchReader(contract: ContractName, id: number): Promise<Reader | undefined> {
    const writer = await this.#catalog.schemaOf(id);
    if (!writer) return undefined;
    const { type } = contracts[contract];
    let resolver: avro.Resolver | undefined;
    const read: Reader = (body) => {
      resolver ??= type.createResolver(writer);
      return type.fromBuffer(body, resolver);
    };
    this.#readers.set(`${contract} ${id}`, read);
    return read;
  }
}
