import { NativeSelect, Progress, Stack, Text } from '@mantine/core';
import type { Batch, BatchItem } from 'caseline/client';
import { useState } from 'react';
import { useParams } from 'react-router';
import { api } from '../data/api.js';
import { often, usePages, useRead } from '../data/reads.js';
import { Action, DialogAction } from '../parts/actions.js';
import { Answer } from '../parts/answer.js';
import { To } from '../parts/links.js';
import { Panel } from '../parts/panel.js';
import { Lines, PagedRows } from '../parts/rows.js';
import { Status } from '../parts/tag.js';
import { When } from '../parts/time.js';
import { counted } from '../parts/words.js';
import { useMe } from '../session/session.js';
import { Page } from '../shell/page.js';
import { caseColumn } from './scope.js';

const actions: Record<string, [verb: string, noun: string]> = {
  'complete-tasks': ['Hand in', 'task'],
  'cancel-cases': ['Cancel', 'case'],
  'migrate-cases': ['Migrate', 'case'],
  'retry-incidents': ['Retry', 'incident'],
};

function titleOf({ action, total }: Batch): string {
  const [verb, noun] = actions[action] ?? [action, 'item'];
  return `${verb} ${counted(total, noun)}`;
}

function BatchProgress({
  batch: {
    total,
    counts: { applied, refused, failed },
  },
}: {
  batch: Batch;
}) {
  const percent = (count: number) => (100 * count) / Math.max(total, 1);
  return (
    <Stack gap={2}>
      <Progress.Root aria-hidden>
        <Progress.Section value={percent(applied)} color="green.7" />
        <Progress.Section value={percent(refused)} color="yellow.6" />
        <Progress.Section value={percent(failed)} color="red.7" />
      </Progress.Root>
      <Text size="xs" c="dimmed">
        {counted(applied)} applied, {counted(refused)} refused, {counted(failed)} failed
      </Text>
    </Stack>
  );
}

export function Batches() {
  return (
    <PagedRows
      pages={usePages('listBatches', {}, often)}
      keyOf={({ id }) => id}
      empty="There has been no batch."
      columns={[
        {
          title: 'Batch',
          cell: (batch) => (
            <Lines
              below={
                <>
                  by {batch.createdBy}, <When at={batch.createdAt} />
                </>
              }
            >
              <To path={`/maintenance/batches/${batch.id}`}>{titleOf(batch)}</To>
            </Lines>
          ),
        },
        { title: 'Status', cell: ({ status }) => <Status of={status} /> },
        { title: 'Progress', kind: 'wide', cell: (batch) => <BatchProgress batch={batch} /> },
      ]}
    />
  );
}

export function BatchPage() {
  const { id = '' } = useParams();
  const [hasEnded, setEnded] = useState(false);
  const pace = hasEnded ? often : { everyMs: 1000 };
  const query = useRead('getBatch', { id }, pace);
  if (query.data?.endedAt && !hasEnded) setEnded(true);
  const [status, setStatus] = useState<BatchItem['status'] | ''>('');
  const items = usePages('listBatchItems', { id, status: status || undefined }, pace);
  return (
    <Page
      title={query.data ? titleOf(query.data) : 'Batch'}
      subtitle={<To path="/maintenance/batches">All batches</To>}
      actions={query.data && <Steering batch={query.data} />}
    >
      <Answer to={query}>
        {(batch) => (
          <Panel>
            <div>
              <Status of={batch.status} /> Started by {batch.createdBy} <When at={batch.createdAt} />
            </div>
            <BatchProgress batch={batch} />
            <NativeSelect
              aria-label="Items to show"
              maw={200}
              value={status}
              data={[{ value: '', label: 'All items' }, ...Object.keys(batch.counts)]}
              onChange={({ target }) => setStatus(target.value as typeof status)}
            />
            <PagedRows
              pages={items}
              keyOf={({ position }) => `${position}`}
              empty="There is no such item."
              columns={[
                caseColumn({}),
                { title: 'Status', cell: (item) => <Status of={item.status} /> },
                { title: 'Cause', cell: ({ code, detail }) => detail ?? code },
              ]}
            />
          </Panel>
        )}
      </Answer>
    </Page>
  );
}

function Steering({ batch: { id, status, endedAt } }: { batch: Batch }) {
  if (!useMe().rights.includes('batch') || endedAt) return null;
  return (
    <>
      {status === 'paused' ? (
        <Action label="Resume" run={() => api.resumeBatch({ id })} />
      ) : (
        <Action label="Pause" run={() => api.pauseBatch({ id })} />
      )}
      <DialogAction label="Cancel the batch" isDrastic run={() => api.cancelBatch({ id })}>
        <Text size="sm">No more items are sent. What has been applied stays so.</Text>
      </DialogAction>
    </>
  );
}
