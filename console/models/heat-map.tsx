import { Text } from '@mantine/core';
import type { Statistics } from 'caseline/client';
import { useRead } from '../data/reads.js';
import { searchOf } from '../data/url-filter.js';
import { DeployedDiagram, Legend } from '../diagram/deployed-diagram.js';
import type { Mark } from '../diagram/marks.js';
import { Answer } from '../parts/answer.js';
import { nameOf, To } from '../parts/links.js';
import { Panel } from '../parts/panel.js';
import { Rows } from '../parts/rows.js';
import { spanOf } from '../parts/time.js';
import { counted } from '../parts/words.js';

type Figures = Statistics['elements'][number];

const timeAt = ({ visits, meanMs }: Figures): number => visits * meanMs;

/** An element is the hotter, the more of all the time is spent there. A subprocess would outshine what is in it. */
function marksOf(elements: Figures[]): Mark[] {
  const most = Math.max(...elements.filter(({ isScope }) => !isScope).map(timeAt), 1);
  return elements.flatMap((element): Mark[] => {
    const { elementId, isScope, active, incidents } = element;
    const heat = [0.02, 0.15, 0.6].filter((share) => timeAt(element) / most >= share).length;
    return [
      {
        elementId,
        look: isScope || timeAt(element) < 1 ? undefined : `heat-${heat}`,
        badge: active > 0 ? { text: counted(active), tone: 'busy' } : undefined,
      },
      ...(incidents > 0 ? [{ elementId, badge: { text: `${counted(incidents)} stuck`, tone: 'bad' } } as const] : []),
    ];
  });
}

export function HeatMap({ type, version }: { type: string; version: number }) {
  const query = useRead('getStatistics', { type, version }, { everyMs: 10_000, isFixed: true });
  return (
    <>
      <Panel title="Where cases are, and where their time goes">
        <DeployedDiagram type={type} version={version} marks={marksOf(query.data?.elements ?? [])}>
          <Legend of={{ 'heat-0': 'Little time', 'heat-1': 'Some', 'heat-2': 'Much', 'heat-3': 'Most' }} />
        </DeployedDiagram>
      </Panel>
      <Panel title="By element">
        <Answer to={query}>
          {({ elements, activeCases, timedCases }) => (
            <>
              <Rows
                items={elements
                  .filter((each) => each.longestMs + each.active + each.incidents > 0)
                  .toSorted((one, other) => timeAt(other) - timeAt(one))}
                keyOf={({ elementId }) => elementId}
                empty="No case of this version has spent time anywhere."
                columns={[
                  { title: 'Element', cell: nameOf },
                  { title: 'Now', cell: ({ active }) => counted(active) },
                  {
                    title: 'Stuck',
                    kind: 'wide',
                    cell: ({ elementId, incidents }) =>
                      incidents > 0 && (
                        <To path={`/maintenance/incidents?${searchOf({ type, elementId })}`}>{counted(incidents)}</To>
                      ),
                  },
                  { title: 'Visits', kind: 'wide', cell: ({ visits }) => counted(visits) },
                  { title: 'Mean time', cell: ({ visits, meanMs }) => visits > 0 && spanOf(meanMs) },
                  { title: 'Longest', kind: 'wide', cell: ({ visits, longestMs }) => visits > 0 && spanOf(longestMs) },
                ]}
              />
              <Text size="xs" c="dimmed">
                Counts are of the newest {counted(activeCases, 'active case')}, and visits and times of the newest{' '}
                {counted(timedCases, 'case')}. A visit that is under way counts with its time so far.
              </Text>
            </>
          )}
        </Answer>
      </Panel>
    </>
  );
}
