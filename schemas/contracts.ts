import { readFileSync } from 'node:fs';
import avro from 'avsc';
import type {
  AuditRecord,
  CaseEventRecord,
  CommandRecord,
  DeadLetterRecord,
  InboundRecord,
  SignalRecord,
  TaskRecord,
} from './records.generated.js';

/** The record that each contract describes, by the name of its `.avsc` file. */
export interface Records {
  command: CommandRecord;
  task: TaskRecord;
  'case-event': CaseEventRecord;
  'dead-letter': DeadLetterRecord;
  signal: SignalRecord;
  inbound: InboundRecord;
  audit: AuditRecord;
}

export type ContractName = keyof Records;

export interface Contract {
  /** The schema as it is registered. */
  text: string;
  type: avro.Type;
}

function read(name: ContractName): Contract {
  const schema = JSON.parse(readFileSync(new URL(`./${name}.avsc`, import.meta.url), 'utf8'));
  return { text: JSON.stringify(schema), type: avro.Type.forSchema(schema, { wrapUnions: 'never' }) };
}

export const contracts: Record<ContractName, Contract> = {
  command: read('command'),
  task: read('task'),
  'case-event': read('case-event'),
  'dead-letter': read('dead-letter'),
  signal: read('signal'),
  inbound: read('inbound'),
  audit: read('audit'),
};
