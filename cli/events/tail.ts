import { once } from 'node:events';
import { Codec } from '../../schemas/codec.js';
import { jsonLine } from '../../schemas/lines.js';
import { type Topic, topologyOf } from '../../schemas/topics.js';
import { TopicReader } from '../../streams/kafka/topic-reader.js';
import { withLifetime } from '../lifetime.js';
import { terminalLog } from '../log.js';
import { whenServersAnswer } from '../patience.js';
import { readProject } from '../project.js';
import { readSettings } from '../settings/settings.js';
import { brokersOf } from '../site.js';
import { UsageError } from '../usage-error.js';
import { describeRecord, isOfCase, shownRecordOf } from './shown-record.js';

interface Options {
  project: string;
  from: 'start' | 'end';
  follow: boolean;
  case?: string;
  count?: number;
  json?: true;
}

export async function tail(name: string, { follow, count = Infinity, ...options }: Options): Promise<void> {
  const settings = readSettings(process.env);
  const { pools } = await readProject(options.project);
  const topic = topicNamed(name, settings.NAMESPACE, topologyOf(settings.NAMESPACE, pools).topics);
  const log = terminalLog(settings.LOG_LEVEL);
  const { kafka, registry } = brokersOf(settings, log);
  const codec = await Codec.open(registry, []);

  await withLifetime(async ({ signal, defer }) => {
    const patiently = <Result>(work: () => Promise<Result>) => whenServersAnswer({ log, signal }, work);
    const reader = new TopicReader(kafka, topic.name);
    defer(() => reader.close());
    await reader.open(follow ? options.from : 'start');
    if (follow) console.error(`Reading ${topic.name} from its ${options.from}. Ctrl-C stops.`);
    for (let printed = 0; !signal.aborted && (follow || !reader.hasCaughtUp); ) {
      const records = await patiently(() => reader.read());
      for (const record of records) {
        const shown = await patiently(() => shownRecordOf(codec, record));
        if (options.case && !isOfCase(shown, options.case)) continue;
        const text = options.json ? jsonLine(shown) : describeRecord(shown);
        if (!process.stdout.write(`${text}\n`)) await once(process.stdout, 'drain');
        if (++printed === count) return;
      }
    }
  });
}

function topicNamed(name: string, namespace: string, topics: Topic[]): Topic {
  const topic = topics.find((each) => each.name === name || each.name === `${namespace}.${name}`);
  if (topic) return topic;
  const names = topics.map((each) => each.name.slice(namespace.length + 1));
  throw new UsageError(`Namespace "${namespace}" has no topic ${jsonLine(name)}. Choose from ${names.join(', ')}.`);
}
