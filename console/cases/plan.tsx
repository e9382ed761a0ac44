import { Group, Stack } from '@mantine/core';
import type { Case, Plan as PlanOfCase } from 'caseline/client';
import { Circle, CircleCheck } from 'lucide-react';
import { useRead } from '../data/reads.js';
import { Answer, Empty } from '../parts/answer.js';
import { nameOf } from '../parts/links.js';
import { Lines, Rows } from '../parts/rows.js';
import { Status, Tag } from '../parts/tag.js';

type Phase = PlanOfCase['phases'][number];
type Item = Phase | PlanOfCase['tasks'][number];

const obstacles: Record<string, string> = {
  flow: 'The case has not come to it.',
  phase: 'Its phase is not open.',
  closing: 'Its phase is closing.',
  ordering: 'Another task has its turn.',
  repetition: 'It has run since its condition came to hold.',
  nothingDone: 'Nothing has been done in it yet.',
};

function reasonOf(reason: Item['unmet'][number] | Phase['keptOpenBy'][number]): string {
  if ('source' in reason) return `Waits until ${reason.source.replace(/^=\s*/, '')}.`;
  if ('elementId' in reason) return `“${nameOf(reason)}” is ${reason.kind}.`;
  return obstacles[reason.kind] ?? '';
}

export function Plan({ found }: { found: Case }) {
  const plan = useRead('getPlan', { id: found.id }, { enabled: !found.archivedAt });
  if (found.archivedAt) return <Empty>An archived case has no plan.</Empty>;
  return (
    <Answer to={plan}>
      {({ phases, tasks, milestones }) => {
        const isIn = (task: Item, phase: Phase) =>
          task.phase === phase.elementId && task.processId === phase.processId && task.phaseVisit === phase.visit;
        const items = phases.flatMap((phase): Item[] => [phase, ...tasks.filter((task) => isIn(task, phase))]);
        return (
          <Stack gap="sm">
            {milestones.length > 0 && (
              <Group component="ul" aria-label="Milestones" gap="md" m={0} p={0}>
                {milestones.map((milestone) => (
                  <Group
                    component="li"
                    key={milestone.processId + milestone.elementId}
                    gap={6}
                    wrap="nowrap"
                    className="prose"
                  >
                    {milestone.status === 'reached' ? (
                      <CircleCheck size={17} color="#17662b" aria-label="Reached:" />
                    ) : (
                      <Circle size={17} color="#868e96" aria-label="Not reached:" />
                    )}
                    {nameOf(milestone)}
                  </Group>
                ))}
              </Group>
            )}
            <Rows
              items={items.slice(0, 200)}
              keyOf={(_, index) => `${index}`}
              empty="This case has no phases."
              columns={[
                { title: 'Phase or task', cell: (item) => <ItemCell item={item} /> },
                {
                  title: 'Status',
                  cell: (item) => (
                    <Group gap={4}>
                      <Status of={item.status} />
                      {item.required && <Tag tone="warn">required</Tag>}
                    </Group>
                  ),
                },
              ]}
            />
          </Stack>
        );
      }}
    </Answer>
  );
}

function ItemCell({ item }: { item: Item }) {
  const isPhase = 'keptOpenBy' in item;
  const reasons = [...(item.status === 'waiting' ? item.unmet : []), ...(isPhase ? item.keptOpenBy : [])].map(reasonOf);
  return (
    <div style={{ paddingLeft: isPhase ? 0 : 16 }}>
      <Lines
        below={[
          item.timesDone > 1 || (item.timesDone > 0 && item.status !== 'done') ? `Done ${item.timesDone}×.` : [],
          reasons,
        ]
          .flat()
          .join(' ')}
      >
        {isPhase ? <b>{nameOf(item)}</b> : nameOf(item)}
      </Lines>
    </div>
  );
}
