import './pipeline.css';
import { Group, Text, Title } from '@mantine/core';
import type { Status as Report } from 'caseline/client';
import { ArrowRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Tone } from '../parts/tag.js';
import { spanOf } from '../parts/time.js';
import { counted } from '../parts/words.js';

type ConsumerGroup = NonNullable<Report['groups']>[number];

const relays: Record<string, string> = { debezium: 'Debezium', poller: 'Poller', embedded: 'Relay in the process' };
const mostSamples = 60;

const lagOf = ({ lanes }: ConsumerGroup): number => lanes.reduce((sum, { lag }) => sum + lag, 0);

const sizeOf = (bytes: number): string =>
  bytes < 2 ** 20 ? `${Math.ceil(bytes / 2 ** 10)} KiB` : `${counted(Math.round(bytes / 2 ** 20))} MiB`;

/** From the outbox to each group that reads from it. `at` is when the report was read. */
export function Drawing({ report, at }: { report: Report; at: number }) {
  const { namespace, checks, relay, connector, groups = [], tables = [] } = report;
  const [past, setPast] = useState({ at, reports: [groups] });
  if (past.at !== at) setPast({ at, reports: [...past.reports, groups].slice(-mostSamples) });
  const lagsOf = (name: string) => past.reports.flatMap((all) => all.filter(({ group }) => group === name).map(lagOf));

  const isRelayDown =
    checks.connect === false || checks.kafka === false || (connector && connector.phase !== 'running');
  return (
    <section className="pipeline" aria-label="The pipeline">
      <Stage title="PostgreSQL" tone={checks.database ? 'good' : 'bad'}>
        {!checks.database && <div>It does not answer.</div>}
        {tables
          .filter(({ table }) => ['cases', 'outbox', 'inbox'].includes(table))
          .map(({ table, bytes }) => (
            <div key={table}>
              {table}: {sizeOf(bytes)}
            </div>
          ))}
        {relay?.slot && (
          <div>
            Slot: {relay.slot.state}, holds {sizeOf(relay.slot.retainedBytes)}
          </div>
        )}
      </Stage>
      <ArrowRight />
      <Stage title={relays[relay?.name ?? ''] ?? 'Relay'} tone={isRelayDown ? 'bad' : relay ? 'good' : 'plain'}>
        {checks.connect === false && <div>Kafka Connect does not answer.</div>}
        {connector && <div>Connector: {connector.phase}</div>}
        {relay?.delaySeconds !== undefined && <div>{spanOf(relay.delaySeconds * 1000)} behind</div>}
        <div>
          {checks.kafka === undefined ? 'Without Kafka' : checks.kafka ? 'Kafka answers' : 'Kafka does not answer.'}
        </div>
      </Stage>
      <ArrowRight />
      <ul className="groups" aria-label="Consumer groups">
        {groups.length === 0 && (
          <li className="stage" data-tone="plain">
            The groups cannot be seen just now.
          </li>
        )}
        {groups.map((group) => (
          <GroupStage
            key={group.group}
            group={group}
            name={group.group.replace(`${namespace}.`, '')}
            lags={lagsOf(group.group)}
          />
        ))}
      </ul>
    </section>
  );
}

function Stage({ title, tone, children }: { title: string; tone: Tone; children: ReactNode }) {
  return (
    <div className="stage" data-tone={tone}>
      <Title order={2}>{title}</Title>
      <Text component="div" size="sm" c="dimmed">
        {children}
      </Text>
    </div>
  );
}

function GroupStage({ group, name, lags }: { group: ConsumerGroup; name: string; lags: number[] }) {
  const { members, lanes } = group;
  const pool = /^workers\.(.+)/.exec(name)?.[1];
  const tone = members === 0 ? (lagOf(group) > 0 ? 'bad' : 'warn') : lagOf(group) > 0 ? 'busy' : 'good';
  const highest = Math.max(...lags, 1);
  const points = lags
    .map((lag, index) => `${mostSamples - lags.length + index},${19 - (18 * lag) / highest}`)
    .join(' ');
  return (
    <li className="stage" data-tone={tone}>
      <Group justify="space-between" gap="xs" wrap="nowrap">
        <div>
          <b>{pool ? `Pool ${pool}` : name}</b>
          <Text size="xs" c="dimmed">
            {[
              ...(members === undefined ? [] : [counted(members, pool ? 'worker' : 'member')]),
              ...lanes.map(({ lane, lag }) => `${lane === 'bulk' ? 'bulk lag' : 'lag'} ${counted(lag)}`),
            ].join(' · ')}
          </Text>
        </div>
        <svg
          viewBox={`0 0 ${mostSamples} 20`}
          width={96}
          height={30}
          preserveAspectRatio="none"
          role="img"
          aria-label={`The lag of late: at most ${Math.max(...lags, 0)}`}
          style={{ flex: 'none' }}
        >
          <path d={`M0 19H${mostSamples}`} stroke="var(--line)" vectorEffect="non-scaling-stroke" />
          <polyline points={points} fill="none" stroke="var(--ink)" strokeWidth={2} vectorEffect="non-scaling-stroke" />
        </svg>
      </Group>
    </li>
  );
}
