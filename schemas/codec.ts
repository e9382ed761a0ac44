import avro from 'avsc';
import { avroAsJson } from './avro-as-json.js';
import { type ContractName, contracts, type Records } from './contracts.js';
import { parseJson } from './parse-json.js';
import type { Topic } from './topics.js';

/** Gives schemas their ids. Each method throws only when it cannot tell, so that an outage never looks like poison. */
export interface SchemaCatalog {
  register(topic: Topic): Promise<void>;
  /** The id of the schema that this release writes to the topic, if it is registered. */
  idOf(topic: Topic): Promise<number | undefined>;
  schemaOf(id: number): Promise<RegisteredSchema | undefined>;
}

export interface RegisteredSchema {
  /** `AVRO`, `JSON` or `PROTOBUF`. */
  language: string;
  /** The schemas that it refers to, each before its users, and last the schema itself. */
  texts: string[];
}

export class SchemaNotRegistered extends Error {}

export const faultCodes = ['UNDECODABLE', 'TOO_LARGE', 'UNMAPPABLE', 'TOO_OLD', 'NOT_APPLICABLE'] as const;
export type FaultCode = (typeof faultCodes)[number];

/** Why a record is set aside. */
export interface Fault {
  fault: string;
  /** By default `UNDECODABLE`. */
  code?: FaultCode;
}

export type Decoded<Record> = { record: Record } | Fault;
type Reader = (body: Buffer) => unknown;

/** The Confluent wire format: a zero byte and the schema's id come before the Avro body. */
const headerBytes = 5;

/** No JSON or text begins with a zero byte. */
export const namesSchema = (value: Buffer): boolean => value.length >= headerBytes && value[0] === 0;

export function inWireFormat(schemaId: number, body: Buffer): Buffer {
  const header = Buffer.alloc(headerBytes);
  header.writeInt32BE(schemaId, 1);
  return Buffer.concat([header, body]);
}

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
    return inWireFormat(id, contracts[topic.contract].type.toBuffer(record));
  }

  /** Returns a fault for a value that will never decode. Throws only if the catalog cannot be asked: try again then. */
  decode<Name extends ContractName>(contract: Name, value: Buffer | null): Promise<Decoded<Records[Name]>> {
    return this.#read(contract, value, (writer) => readerOf(contracts[contract].type, writer));
  }

  /** The same for plain JSON, or a value in anybody's Avro schema or JSON Schema, in the shape that its writer gave it. */
  async decodeAsJson(value: Buffer | null): Promise<Decoded<unknown>> {
    if (value && namesSchema(value)) return this.#read('record', value, jsonReaderOf);
    try {
      return { record: value && parseJson(value) };
    } catch (error) {
      return {
        fault: `The value is neither JSON in UTF-8 nor in the registry's wire format: ${(error as Error).message}`,
      };
    }
  }

  async #read<Record>(
    what: string,
    value: Buffer | null,
    readerFor: (writer: RegisteredSchema) => Reader,
  ): Promise<Decoded<Record>> {
    if (value === null) return { fault: 'The record has no value.' };
    if (!namesSchema(value)) {
      return { fault: 'The value is not in the Confluent wire format: a zero byte, a schema id, then Avro.' };
    }
    const id = value.readInt32BE(1);
    let read = this.#readers.get(`${what} ${id}`);
    const writer = read ? undefined : await this.#catalog.schemaOf(id);
    try {
      read ??= writer && readerFor(writer);
      if (!read) return { fault: `The value names schema ${id}, and the registry has no schema with that id.` };
      this.#readers.set(`${what} ${id}`, read);
      return { record: read(value.subarray(headerBytes)) as Record };
    } catch (error) {
      return { fault: `The value (schema ${id}) cannot be read as a ${what}: ${(error as Error).message}` };
    }
  }
}

function readerOf(type: avro.Type, { language, texts }: RegisteredSchema): Reader {
  if (language !== 'AVRO') throw new Error(`its schema is ${language}, not Avro.`);
  const registry = {};
  const writers = texts.map((text) => avro.Type.forSchema(JSON.parse(text), { registry }));
  const resolver = type.createResolver(writers.at(-1) as avro.Type);
  return (body) => type.fromBuffer(body, resolver);
}

function jsonReaderOf({ language, texts }: RegisteredSchema): Reader {
  if (language === 'AVRO') return avroAsJson(texts.map((text) => JSON.parse(text)));
  // JSON needs no schema to be read, and the producer's serializer has checked it against this one.
  if (language === 'JSON') return parseJson;
  // A reader is kept, so a whole topic of these asks the registry once.
  return () => {
    throw new Error(`its schema is ${language}, and only Avro and JSON Schema can be read.`);
  };
}
