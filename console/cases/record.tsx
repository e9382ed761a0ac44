import { Code, Text } from '@mantine/core';
import type { Case, Json } from 'caseline/client';
import { usePages } from '../data/reads.js';
import { Empty } from '../parts/answer.js';
import { Lines, PagedRows } from '../parts/rows.js';
import { dateOf } from '../parts/time.js';

const limit = 100;

export function Timeline({ found }: { found: Case }) {
  return (
    <PagedRows
      pages={usePages('getTimeline', { id: found.id, limit })}
      keyOf={(_, index) => `${index}`}
      empty="Nothing has happened yet."
      columns={[
        {
          title: 'What happened',
          cell: ({ type, actor, text }) => (
            <span className="prose">
              {type === 'Commented' && <b>{actor ?? 'The office'} commented: </b>}
              {text}
            </span>
          ),
        },
        {
          title: 'When',
          cell: ({ at }) => (
            <Text size="xs" c="dimmed" miw={84}>
              {dateOf(at)}
            </Text>
          ),
        },
      ]}
    />
  );
}

export function Trace({ found }: { found: Case }) {
  const pages = usePages('getTrace', { id: found.id, limit }, { enabled: !found.archivedAt });
  if (found.archivedAt) return <Empty>An archived case has no trace.</Empty>;
  return (
    <PagedRows
      pages={pages}
      keyOf={(_, index) => `${index}`}
      empty="The dossier has never had a field."
      columns={[
        { title: 'Field', cell: ({ path }) => path.slice(1) },
        { title: 'Before', kind: 'wide', cell: ({ before }) => <Value of={before} /> },
        { title: 'After', cell: ({ after }) => <Value of={after} /> },
        {
          title: 'By',
          cell: ({ actor, elementName, elementId }) => <Lines below={elementName ?? elementId}>{actor}</Lines>,
        },
        {
          title: 'When',
          kind: 'wide',
          cell: ({ at }) => (
            <Text size="xs" c="dimmed">
              {dateOf(at)}
            </Text>
          ),
        },
      ]}
    />
  );
}

const longestValue = 300;

function Value({ of }: { of: Json | undefined }) {
  if (of === undefined)
    return (
      <Text span size="xs" c="dimmed">
        not set
      </Text>
    );
  const text = JSON.stringify(of);
  return <Code>{text.length > longestValue ? `${text.slice(0, longestValue)}…` : text}</Code>;
}
