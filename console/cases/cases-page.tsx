import { Button, Group, Text } from '@mantine/core';
import type { ListedCase } from 'caseline/client';
import { useState } from 'react';
import { useStartBatch } from '../data/batches.js';
import { useCaseTypes, usePages, useRead } from '../data/reads.js';
import { asQuery, useUrlFilter } from '../data/url-filter.js';
import { DialogAction } from '../parts/actions.js';
import { Notice } from '../parts/answer.js';
import { type Choice, FilterBar } from '../parts/filter-bar.js';
import { To, titleOf } from '../parts/links.js';
import { Panel } from '../parts/panel.js';
import { type Column, Lines, PagedRows } from '../parts/rows.js';
import { Status } from '../parts/tag.js';
import { When } from '../parts/time.js';
import { counted, inWords } from '../parts/words.js';
import { useMe } from '../session/session.js';
import { Page } from '../shell/page.js';
import { StartButton } from './start-page.js';

const choices: Choice[] = [
  {
    name: 'status',
    label: 'Status',
    options: [
      ['', 'Any status'],
      ['active', 'Active'],
      ['completed', 'Completed'],
      ['cancelled', 'Cancelled'],
    ],
  },
  {
    name: 'sort',
    label: 'Order',
    options: [
      ['', 'Newest first'],
      ['createdAt', 'Oldest first'],
      ['-updatedAt', 'Last changed'],
      ['title', 'By title'],
    ],
  },
];

const labelsOf = ({ metadata }: ListedCase): string =>
  Object.entries(metadata.labels ?? {})
    .map(([name, value]) => `${inWords(name)}: ${value}`)
    .join(' · ');

export const caseColumns: Column<ListedCase>[] = [
  {
    title: 'Case',
    cell: (found) => (
      <Lines below={labelsOf(found)}>
        <To path={`/cases/${found.id}`}>{titleOf(found)}</To>
      </Lines>
    ),
  },
  { title: 'Status', cell: ({ status, archived }) => <Status of={archived ? 'archived' : status} /> },
  { title: 'Changed', kind: 'wide', cell: ({ updatedAt }) => <When at={updatedAt} /> },
];

export function CasesPage() {
  const me = useMe();
  const types = useCaseTypes();
  const startBatch = useStartBatch();
  const url = useUrlFilter();
  const pages = usePages('getCaseList', asQuery(url.filter));
  const total = useRead('countCaseList', asQuery({ ...url.filter, sort: undefined, limit: undefined })).data?.total;
  const [chosen, setChosen] = useState(new Map<string, ListedCase>());

  const cancel = () => startBatch({ action: 'cancel-cases', ids: [...chosen.keys()] });
  const actions = (
    <Group gap="xs">
      <DialogAction label={`Cancel ${counted(chosen.size, 'case')}`} isDrastic run={cancel}>
        <Text size="sm">Their tasks, timers and incidents end. This cannot be undone.</Text>
      </DialogAction>
      <Button size="xs" variant="default" onClick={() => setChosen(new Map())}>
        Clear
      </Button>
    </Group>
  );

  return (
    <Page
      title="Cases"
      subtitle={total === undefined ? '\u00a0' : counted(total, 'case')}
      actions={<StartButton />}
      live="lists"
    >
      <FilterBar url={url} choices={choices} />
      {chosen.size > 0 && (
        <Notice tone="busy" action={actions}>
          {counted(chosen.size, 'case')} selected
        </Notice>
      )}
      <Panel>
        <PagedRows
          pages={pages}
          keyOf={({ id }) => id}
          empty={url.params.size > 0 ? 'No case matches.' : 'There are no cases yet.'}
          selection={me.rights.includes('repair') ? { chosen, onChange: setChosen, labelOf: titleOf } : undefined}
          columns={[...caseColumns, { title: 'Case type', kind: 'wide', cell: ({ type }) => types.nameOf(type) }]}
        />
      </Panel>
    </Page>
  );
}
