import type { RegisteredSchema, SchemaCatalog } from '../../schemas/codec.js';
import { contracts } from '../../schemas/contracts.js';
import type { Topic } from '../../schemas/topics.js';
import type { Queries } from '../database/database.js';

/** Takes the registry's place when the relay runs in process, so that outbox rows stay readable after an upgrade. */
export class SchemaTable implements SchemaCatalog {
  readonly #db: Queries;

  constructor(db: Queries) {
    this.#db = db;
  }

  async register(topic: Topic): Promise<void> {
    if ((await this.idOf(topic)) !== undefined) return;
    await this.#db.query('insert into caseline.schemas (definition) values ($1)', [contracts[topic.contract].text]);
  }

  async idOf(topic: Topic): Promise<number | undefined> {
    const [row] = await this.#db.query<{ id: number }>('select id from caseline.schemas where definition = $1', [
      contracts[topic.contract].text,
    ]);
    return row?.id;
  }

  async schemaOf(id: number): Promise<RegisteredSchema | undefined> {
    const [row] = await this.#db.query<{ definition: string }>(
      'select definition from caseline.schemas where id = $1',
      [id],
    );
    return row && { language: 'AVRO', texts: [row.definition] };
  }
}
