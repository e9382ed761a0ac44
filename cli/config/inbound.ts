import { types } from 'node:util';
import Type, { type TSchema } from 'typebox';
import { Intent, strayFieldOf } from '../../store/inbound/intent.js';
import { formats } from '../../streams/inbound/formats.js';
import { Callable, exactly } from './shapes.js';

const atOnce = <Shape extends TSchema>(shape: Shape) =>
  Type.Refine(
    shape,
    (mapping) => !types.isAsyncFunction(mapping),
    () => 'must return at once, so it may not be async. Do I/O in a task',
  );
export const Mapping = atOnce(Callable);

export const Topic = Type.Refine(
  Type.String(),
  (name) => /^([\w.-]|\{tenant\}){1,249}$/.test(name),
  () => 'must be the name of one topic: letters, digits, ".", "_", "-" and {tenant}',
);

const isStart = (from: string): boolean =>
  ['earliest', 'latest'].includes(from) ||
  (/^\d{4}-\d\d-\d\dT.+(Z|[+-]\d\d:\d\d)$/.test(from) && Date.parse(from) <= Date.now());

// A constant here would give every record the same one.
const perRecord = Type.Optional(
  Type.Refine(
    atOnce(Type.Unknown()),
    (mapping) => mapping === null || typeof mapping === 'function',
    () => 'must be a function of the record, such as ({ value }) => value.orderId',
  ),
);
const constantOrPerRecord = (constant: TSchema) => Type.Optional(atOnce(Type.Union([constant, Callable, Type.Null()])));
const { kind, name, payload, ttl, title, labels, people, links, priority } = Intent.properties;

const NamedBinding = Type.Refine(
  Type.Object(
    {
      topic: Topic,
      format: Type.Optional(Type.Enum(Object.keys(formats))),
      keyFormat: Type.Optional(Type.Enum(['text', 'integer', 'structured'])),
      from: Type.Optional(
        Type.Refine(
          Type.String(),
          isStart,
          () => 'must be "earliest", "latest" or a past time such as 2020-01-31T17:00:00Z',
        ),
      ),
      windowHours: Type.Optional(Type.Integer({ minimum: 1, maximum: 100 * 366 * 24 })),
      tombstones: Type.Optional(Type.Boolean()),
      filter: Type.Optional(Mapping),
      kind: constantOrPerRecord(kind),
      name: constantOrPerRecord(name),
      correlationKey: perRecord,
      caseId: perRecord,
      id: perRecord,
      payload: constantOrPerRecord(payload),
      ttl: constantOrPerRecord(ttl),
      title: constantOrPerRecord(title),
      labels: constantOrPerRecord(labels),
      people: constantOrPerRecord(people),
      links: constantOrPerRecord(links),
      priority: constantOrPerRecord(priority),
    },
    exactly,
  ),
  ({ name, format = 'plain', kind }) => name !== undefined || (format !== 'plain' && kind !== 'start'),
  () => 'must have "name": that of the message or the signal, or the case type to start',
);

const strayIn = (binding: Record<string, unknown>): string | undefined =>
  typeof binding.kind === 'function' ? undefined : strayFieldOf(`${binding.kind}`, binding);

/** One entry of a config's `inbound`. */
export const BindingShape = Type.Refine(
  NamedBinding,
  (binding) => !strayIn(binding),
  (binding) =>
    `is a ${binding.kind ?? 'message'}, which may not have "${strayIn(binding)}". Remove that, or change "kind"`,
);
