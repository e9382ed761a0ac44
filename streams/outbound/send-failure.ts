import { DiagnosedFailure } from '../../engine/handler-errors.js';
import type { Failure } from '../../engine/index.js';
import type { WriteFault } from '../kafka/topic-writer.js';

export function failureToWrite(topic: string, { kind, reason }: WriteFault): DiagnosedFailure {
  const failures: Record<WriteFault['kind'], Failure> = {
    'topic-missing': {
      code: 'TOPIC_NOT_FOUND',
      message: `Topic ${topic} does not exist.`,
      fix: 'Have its owner make it, or correct its name under "outbound" in caseline.config.ts. Then retry the incident.',
    },
    'topic-forbidden': {
      code: 'TOPIC_FORBIDDEN',
      message: `Caseline may not write to topic ${topic}.`,
      fix: 'Have its owner grant what "caseline setup --print acls" lists, then retry the incident.',
    },
    'record-refused': {
      code: 'RECORD_REFUSED',
      message: `Topic ${topic} does not take this record: ${reason}.`,
      fix: 'Send less, or have its owner raise its max.message.bytes. A compacted topic needs a key. Then retry the incident.',
    },
    unavailable: {
      code: 'KAFKA_UNAVAILABLE',
      message: `Kafka did not confirm the record for topic ${topic}: ${reason}.`,
      fix: 'Retry the incident when Kafka is back. If the record did arrive, its repeat has the same id.',
    },
  };
  return new DiagnosedFailure(failures[kind], { permanent: kind === 'record-refused' });
}
