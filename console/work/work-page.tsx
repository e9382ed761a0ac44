import type { ListedTask } from 'caseline/client';
import { useState } from 'react';
import { StartButton } from '../cases/start-page.js';
import { useCaseTypes, usePages, useRead } from '../data/reads.js';
import { asQuery, searchOf, useUrlFilter } from '../data/url-filter.js';
import { type Choice, FilterBar } from '../parts/filter-bar.js';
import { nameOf, Sections, titleOf } from '../parts/links.js';
import { Panel } from '../parts/panel.js';
import { PagedRows } from '../parts/rows.js';
import { When } from '../parts/time.js';
import { counted } from '../parts/words.js';
import { useMe } from '../session/session.js';
import { Page } from '../shell/page.js';
import { BulkBar } from './bulk-bar.js';
import { taskColumns } from './task-columns.js';
import { usualViewOf, viewsFor, workFilterOf } from './views.js';

const choices: Choice[] = [
  {
    name: 'overdue',
    label: 'Due',
    options: [
      ['', 'Due any time'],
      ['true', 'Overdue'],
    ],
  },
  {
    name: 'sort',
    label: 'Order',
    options: [
      ['', 'Oldest first'],
      ['-createdAt', 'Newest first'],
      ['dueAt', 'Due soonest'],
      ['-priority', 'Most urgent'],
    ],
  },
];

export function WorkPage() {
  const me = useMe();
  const types = useCaseTypes();
  const url = useUrlFilter();
  const filter = workFilterOf(me, url.filter);
  const pages = usePages('getWorkList', asQuery(filter));
  const total = useRead('countWorkList', asQuery({ ...filter, sort: undefined, limit: undefined })).data?.total;
  const [chosen, setChosen] = useState(new Map<string, ListedTask>());
  const views = Object.entries(viewsFor(me)).map(([view, { label }]) => ({
    label,
    path: `/work?${searchOf({ ...url.filter, view })}`,
    isHere: view === (url.filter.view ?? usualViewOf(me)),
  }));
  const isNarrowed = Object.keys(url.filter).some((name) => name !== 'view' && name !== 'sort');

  return (
    <Page
      title="Work"
      subtitle={total === undefined ? '\u00a0' : counted(total, 'open task')}
      actions={<StartButton />}
      live="lists"
    >
      <Sections label="Whose work" of={views} />
      <FilterBar url={url} choices={choices} />
      {chosen.size > 0 && <BulkBar tasks={[...chosen.values()]} clear={() => setChosen(new Map())} />}
      <Panel>
        <PagedRows
          pages={pages}
          keyOf={({ id }) => id}
          empty={isNarrowed ? 'No open task matches.' : 'Nothing is waiting here.'}
          selection={
            me.rights.includes('batch')
              ? { chosen, onChange: setChosen, labelOf: (task) => `${nameOf(task)} of ${titleOf(task.case)}` }
              : undefined
          }
          columns={[
            ...taskColumns(`${url.params}`),
            { title: 'Case type', kind: 'wide', cell: (task) => types.nameOf(task.case.type) },
            { title: 'Created', kind: 'wide', cell: ({ createdAt }) => <When at={createdAt} /> },
          ]}
        />
      </Panel>
    </Page>
  );
}
