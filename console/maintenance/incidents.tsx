import { Group, Stack, Text } from '@mantine/core';
import type { Incident, IncidentCount } from 'caseline/client';
import { api } from '../data/api.js';
import { useStartBatch } from '../data/batches.js';
import { useCaseTypes, usePages, useRead } from '../data/reads.js';
import { searchOf, useUrlFilter } from '../data/url-filter.js';
import { Action, applied, DialogAction } from '../parts/actions.js';
import { Answer } from '../parts/answer.js';
import { useElementName } from '../parts/element-name.js';
import { To } from '../parts/links.js';
import { Lines, PagedRows, Rows } from '../parts/rows.js';
import { Tag } from '../parts/tag.js';
import { When } from '../parts/time.js';
import { counted } from '../parts/words.js';
import { caseColumn, type Scope, useRepairs } from './scope.js';

/** The causes, or the incidents of the one cause or case that is asked for. */
export function Incidents({ caseId }: Scope) {
  const { filter, params } = useUrlFilter();
  if (caseId) return <IncidentList filter={{ caseId }} />;
  if (params.size === 0) return <IncidentCauses />;
  return (
    <Stack gap="xs">
      <Group gap="xs" className="prose">
        <To path="/maintenance/incidents">All causes</To> /{' '}
        <Origin
          caseId={params.get('caseId') ?? undefined}
          type={params.get('type') ?? undefined}
          elementId={params.get('elementId')}
          code={params.get('code') ?? undefined}
        />
      </Group>
      <IncidentList filter={filter} />
    </Stack>
  );
}

function Origin({ code, ...place }: Scope & { type?: string; elementId: string | null; code?: string }) {
  const types = useCaseTypes();
  return [place.type && types.nameOf(place.type), useElementName(place), code].filter(Boolean).join(' · ');
}

const causeOf = ({ type, elementId, code }: IncidentCount) => ({ type, elementId: elementId ?? undefined, code });

export function IncidentCauses({ caseId, isBrief }: Scope & { isBrief?: boolean }) {
  const startBatch = useStartBatch();
  const causes = useRead('countIncidents', { caseId });

  const retryAll = (cause: IncidentCount) => startBatch({ action: 'retry-incidents', filter: causeOf(cause) });
  const repairs = useRepairs((cause: IncidentCount) => (
    <DialogAction label="Retry all" run={() => retryAll(cause)}>
      <Text size="sm">
        This retries {counted(cause.count, 'incident')} as a batch. Mend the cause first, or they will fail again.
      </Text>
    </DialogAction>
  ));

  return (
    <Answer to={causes}>
      {({ items }) => (
        <Rows
          items={isBrief ? items.slice(0, 5) : items}
          keyOf={(cause) => searchOf(causeOf(cause))}
          empty="There are no open incidents."
          columns={[
            {
              title: 'Cause',
              cell: (cause) => (
                <Lines below={<Origin {...cause} caseId={caseId} />}>
                  <Text component="div" inherit lineClamp={3}>
                    <To path={`/maintenance/incidents?${searchOf({ ...causeOf(cause), caseId })}`}>{cause.message}</To>
                  </Text>
                </Lines>
              ),
            },
            { title: 'Incidents', cell: ({ count }) => <Tag tone="bad">{counted(count)}</Tag> },
            !isBrief && { title: 'Since', kind: 'wide', cell: ({ since }) => <When at={since} /> },
            !isBrief && repairs,
          ]}
        />
      )}
    </Answer>
  );
}

function IncidentList({ filter }: { filter: Scope }) {
  const repairs = useRepairs(({ id }: Incident) => (
    <Action label="Retry" run={() => api.retryIncident({ id }, applied)} done="It was retried." />
  ));
  return (
    <PagedRows
      pages={usePages('listIncidents', filter)}
      keyOf={({ id }) => id}
      empty="There are no open incidents."
      columns={[
        {
          title: 'Incident',
          cell: ({ id, caseId, elementId, code, message }) => (
            <Lines below={<Origin {...{ caseId, elementId, code }} />}>
              <Text component="div" inherit lineClamp={3}>
                <To path={`/maintenance/incidents/${id}`}>{message}</To>
              </Text>
            </Lines>
          ),
        },
        caseColumn(filter),
        { title: 'Since', kind: 'wide', cell: ({ createdAt }) => <When at={createdAt} /> },
        repairs,
      ]}
    />
  );
}
