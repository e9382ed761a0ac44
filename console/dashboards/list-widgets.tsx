import { Progress, Stack, Text, Title } from '@mantine/core';
import type { Widget } from 'caseline/client';
import { caseColumns } from '../cases/cases-page.js';
import { useCaseTypes, useRead } from '../data/reads.js';
import { asQuery, type Filter, searchOf } from '../data/url-filter.js';
import { Answer, Empty } from '../parts/answer.js';
import { To } from '../parts/links.js';
import { Rows } from '../parts/rows.js';
import { counted } from '../parts/words.js';
import { taskColumns } from '../work/task-columns.js';

type OverList = Extract<Widget, { of: string }>;
type Props<Kind = string> = { widget: OverList & { kind: Kind } };

const searchFor = ({ of, filter }: OverList, more?: Filter): string =>
  searchOf({ ...(of === 'tasks' && { view: 'all' }), ...filter, limit: undefined, ...more });

/** The page of the list that a widget is about. */
const pathOf = (widget: OverList, more?: Filter): string =>
  `/${widget.of === 'tasks' ? 'work' : 'cases'}?${searchFor(widget, more)}`;

const useCounts = ({ of, filter }: OverList, grouping?: Filter) =>
  useRead(of === 'tasks' ? 'countWorkList' : 'countCaseList', asQuery({ ...filter, ...grouping }));

export const SeeAll = ({ widget }: Props) => <To path={pathOf(widget)}>See all</To>;

export function Count({ widget }: Props) {
  const title = widget.title ?? (widget.of === 'cases' ? 'Cases' : 'Tasks');
  return (
    <Stack gap={0}>
      <Title order={2} fz="sm" fw={500} c="dimmed">
        {title}
      </Title>
      <Answer to={useCounts(widget)}>
        {({ total }) => (
          <Text component="div" fz={{ base: 22, sm: 32 }} fw={650}>
            <To path={pathOf(widget)}>{counted(total)}</To>
          </Text>
        )}
      </Answer>
    </Stack>
  );
}

const mostBars = 10;
/** The groupings that the list can also filter by. */
const isFilter = (by: string): boolean => !['name', 'version', 'priority'].includes(by);

export function Chart({ widget }: Props<'chart'>) {
  const { by } = widget;
  const types = useCaseTypes();
  return (
    <Answer to={useCounts(widget, { by, limit: mostBars })}>
      {({ groups, groupsLeftOut }) => (
        <Stack gap="xs">
          {groups.length === 0 && <Empty>There is nothing to count.</Empty>}
          {groups.map(({ value, count }) => {
            const label = value === null ? 'None' : by === 'type' ? types.nameOf(value) : value;
            return (
              <div key={value}>
                <Text
                  component="div"
                  size="sm"
                  display="flex"
                  className="prose"
                  style={{ justifyContent: 'space-between', gap: 12 }}
                >
                  {value !== null && isFilter(by) ? <To path={pathOf(widget, { [by]: value })}>{label}</To> : label}
                  <b style={{ whiteSpace: 'nowrap' }}>{counted(count)}</b>
                </Text>
                <Progress aria-hidden value={(100 * count) / (groups[0]?.count ?? 1)} color="indigo.5" />
              </div>
            );
          })}
          {groupsLeftOut > 0 && (
            <Text size="xs" c="dimmed">
              And {counted(groupsLeftOut, 'smaller group')}.
            </Text>
          )}
        </Stack>
      )}
    </Answer>
  );
}

const rows = { limit: 6 };

export const List = ({ widget }: Props) =>
  widget.of === 'tasks' ? <TaskList widget={widget} /> : <CaseList widget={widget} />;

function TaskList({ widget }: Props) {
  const list = useRead('getWorkList', asQuery({ ...rows, ...widget.filter }));
  return (
    <Answer to={list}>
      {({ items }) => (
        <Rows
          items={items}
          keyOf={({ id }) => id}
          columns={taskColumns(searchFor(widget))}
          empty="Nothing is waiting here."
        />
      )}
    </Answer>
  );
}

function CaseList({ widget }: Props) {
  const list = useRead('getCaseList', asQuery({ ...rows, ...widget.filter }));
  return (
    <Answer to={list}>
      {({ items }) => (
        <Rows items={items} keyOf={({ id }) => id} columns={caseColumns} empty="There is no such case." />
      )}
    </Answer>
  );
}
