// The shape of a config's top level, and of its tasks. Each other part has a file of its own.

import Type from 'typebox';
import { isTimeZone } from '../../engine/time/zone.js';
import { externalPool, outboundPool } from '../../schemas/topics.js';
import { archiveHook, callFields } from './services.js';
import { Callable, exactly, Limit } from './shapes.js';

// A pool's name becomes part of a topic's, and a binding's part of a group's.
export const ShortName = Type.String({ pattern: '^[a-zA-Z0-9][\\w-]{0,99}$' });
const poolOwners = new Map([
  [outboundPool, "the forwarder's"],
  [externalPool, "the external workers'"],
  [archiveHook, "the archive hook's"],
]);
const Pool = Type.Refine(
  ShortName,
  (name) => !poolOwners.has(name),
  (name) => `may not be "${name}", which is ${poolOwners.get(name)}`,
);

export const ConfigShape = Type.Object(
  {
    models: Type.Optional(Type.Array(Type.String())),
    pools: Type.Optional(Type.Array(Pool)),
    tasks: Type.Optional(Type.Object({})),
    externalTasks: Type.Optional(Type.Object({})),
    services: Type.Optional(Type.Object({})),
    inbound: Type.Optional(Type.Object({})),
    outbound: Type.Optional(Type.Object({})),
    functions: Type.Optional(Type.Record(Type.String(), Type.Union([Callable, Type.Object({})]))),
    beforeArchive: Type.Optional(Type.Union([Callable, Type.Null()])),
    rights: Type.Optional(Type.Record(Type.String(), Type.Object({}))),
    dashboards: Type.Optional(Type.Object({})),
    timeZone: Type.Optional(Type.Refine(Type.String(), isTimeZone, () => 'must be a time zone such as Europe/Berlin')),
    example: Type.Optional(Type.Object({ type: Type.String(), dossier: Type.Optional(Type.Object({})) })),
  },
  exactly,
);
const running = { pool: Type.Optional(ShortName), concurrency: Type.Optional(Limit), timeoutMs: Type.Optional(Limit) };

export const TaskShape = Type.Object({ handler: Callable, ...running }, exactly);

export const CallShape = Type.Object({ ...callFields, ...running }, exactly);
