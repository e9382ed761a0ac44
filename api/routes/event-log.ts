import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import Type from 'typebox';
import { csvLine, jsonLine } from '../../schemas/lines.js';
import { type LogRow, logColumns, readEventLog } from '../../store/events/event-log.js';
import { checkFilter } from '../../store/events/history-pages.js';
import { CaseStatus } from '../../store/shapes/cases.js';
import { Exactly, Name, StorableTime } from '../field-shapes.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import type { Routes } from '../route-parts.js';

const formats = {
  csv: {
    type: 'text/csv',
    header: `${csvLine(logColumns)}\n`,
    lineOf: (row: LogRow) => csvLine(logColumns.map((column) => row[column])),
  },
  jsonl: { type: 'application/jsonl', header: '', lineOf: jsonLine },
};

const Moment = Type.Optional(StorableTime);
const Text = { schema: Type.String() };

const schema = {
  operationId: 'exportEventLog',
  summary: 'Stream the event log for process mining. If it cannot be finished, the connection is cut',
  querystring: Exactly({
    format: Type.Enum(['csv', 'jsonl'], { default: 'csv' }),
    type: Type.Optional(Name),
    status: Type.Optional(CaseStatus),
    createdFrom: Moment,
    createdBefore: Moment,
    elements: Type.Enum(['tasks', 'all'], { default: 'tasks' }),
    lifecycle: Type.Enum(['all', 'complete'], { default: 'all' }),
  }),
  response: {
    200: { description: 'One event a line', content: { [formats.csv.type]: Text, [formats.jsonl.type]: Text } },
    ...problems,
  },
};

export const eventLogRoutes: Routes = async (app, { store }) => {
  // A slow reader must not keep the process from stopping.
  const streams = new Set<Readable>();
  app.addHook('preClose', async () => {
    for (const stream of streams) stream.destroy();
  });

  app.get(
    '/v1/event-log',
    { schema, config: needs('monitor', 'list'), exposeHeadRoute: false },
    async ({ access, audit, query }, reply) => {
      await checkFilter(store.db, query);
      const { type, header, lineOf } = formats[query.format];
      async function* pages(): AsyncGenerator<string> {
        yield header;
        for await (const rows of readEventLog(store, { ...query, sight: access.sight('monitor') })) {
          await audit.recordPart(rows.map((row) => `${row['case:concept:name']}`));
          yield rows.map((row) => `${lineOf(row)}\n`).join('');
          // The embedded database answers without ever letting other requests in.
          await setImmediate();
        }
      }
      const stream = Readable.from(pages(), { highWaterMark: 1 });
      streams.add(stream.once('close', () => streams.delete(stream)));
      return reply.type(`${type}; charset=utf-8`).send(stream as never);
    },
  );
};
