import Type, { type Static } from 'typebox';
import { letterStatuses } from '../dead-letters/letters.js';
import { Id, Nullable, Time, titled } from './common.js';

export const LetterStatus = Type.Enum([...letterStatuses]);

const letterOrigin = {
  group: Type.String({ description: 'The consumer group that set it aside.' }),
  topic: Type.String(),
  code: Type.String(),
};

const letterFields = {
  id: Id,
  ...letterOrigin,
  partition: Type.Integer(),
  offset: Type.String(),
  cause: Type.String({ description: 'Why it was last set aside.' }),
  status: LetterStatus,
  replays: Type.Integer(),
  createdAt: Time,
  changedBy: Nullable(Type.String({ description: 'Who last asked for its replay, or discarded it.' })),
  changedAt: Nullable(Time),
};

export const DeadLetterView = titled('DeadLetter', letterFields);
export type DeadLetterView = Static<typeof DeadLetterView>;

const Bytes = Type.Union([Type.Object({ text: Type.String() }), Type.Object({ base64: Type.String() })]);
export type Bytes = Static<typeof Bytes>;

export const DeadLetterWithRecord = titled('DeadLetterWithRecord', {
  ...letterFields,
  timestamp: Nullable(Time),
  key: Nullable(Bytes),
  headers: Type.Record(Type.String(), Bytes),
  value: Nullable(Bytes),
});
export type DeadLetterWithRecord = Static<typeof DeadLetterWithRecord>;

export const DeadLetterCount = titled('DeadLetterCount', { ...letterOrigin, count: Type.Integer() });
export type DeadLetterCount = Static<typeof DeadLetterCount>;
