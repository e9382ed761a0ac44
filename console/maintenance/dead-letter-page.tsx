import { Group, NativeSelect, Text } from '@mantine/core';
import type { DeadLetter, DeadLetterWithRecord } from 'caseline/client';
import { useParams } from 'react-router';
import { api } from '../data/api.js';
import { often, usePages, useRead } from '../data/reads.js';
import { useUrlFilter } from '../data/url-filter.js';
import { Action, DialogAction } from '../parts/actions.js';
import { Answer, Notice } from '../parts/answer.js';
import { Facts, Verbatim } from '../parts/facts.js';
import { To } from '../parts/links.js';
import { Panel } from '../parts/panel.js';
import { Lines, PagedRows } from '../parts/rows.js';
import { Status } from '../parts/tag.js';
import { dateOf, When } from '../parts/time.js';
import { useMe } from '../session/session.js';
import { Page } from '../shell/page.js';
import { useRepairs } from './scope.js';

const statuses = ['open', 'replaying', 'replayed', 'discarded'] as const;

function Decisions({ letter: { id, status } }: { letter: DeadLetter }) {
  if (!useMe().rights.includes('repair') || status !== 'open') return null;
  return (
    <>
      <Action label="Replay" run={() => api.replayDeadLetter({ id })} done="It goes to its consumer again." />
      <DialogAction label="Discard" isDrastic run={() => api.discardDeadLetter({ id })} done="It is discarded.">
        <Text size="sm">The record is closed without being applied.</Text>
      </DialogAction>
    </>
  );
}

export function DeadLetters() {
  const { params, change } = useUrlFilter();
  const status = statuses.find((each) => each === params.get('status')) ?? 'open';
  const pages = usePages('listDeadLetters', { status }, often);
  const repairs = useRepairs((letter: DeadLetter) => <Decisions letter={letter} />);
  return (
    <>
      <Group justify="space-between">
        <NativeSelect
          aria-label="Status of the letters"
          data={statuses}
          value={status}
          onChange={({ target }) => change({ status: target.value })}
        />
        {repairs && status === 'open' && !!pages.query.data?.items.length && (
          <DialogAction
            label="Replay all"
            run={() => api.replayDeadLetters({ filter: {} })}
            done="They go to their consumers again."
          >
            <Text size="sm">Every open letter goes to its consumer again. Those that fail again come back here.</Text>
          </DialogAction>
        )}
      </Group>
      <PagedRows
        pages={pages}
        keyOf={({ id }) => id}
        empty={`No dead letter is ${status}.`}
        columns={[
          {
            title: 'Cause',
            cell: ({ id, cause, code, topic }) => (
              <Lines below={`${topic} · ${code}`}>
                <To path={`/maintenance/dead-letters/${id}`}>{cause}</To>
              </Lines>
            ),
          },
          { title: 'Set aside', kind: 'wide', cell: ({ createdAt }) => <When at={createdAt} /> },
          repairs,
        ]}
      />
    </>
  );
}

const textOf = (bytes: DeadLetterWithRecord['key']): string | null =>
  bytes && ('text' in bytes ? bytes.text : `base64: ${bytes.base64}`);

export function DeadLetterPage() {
  const { id = '' } = useParams();
  const query = useRead('getDeadLetter', { id }, often);
  return (
    <Page
      title="Dead letter"
      subtitle={<To path="/maintenance/dead-letters">All dead letters</To>}
      actions={query.data && <Decisions letter={query.data} />}
    >
      <Answer to={query}>
        {(letter) => (
          <>
            <Notice tone={letter.status === 'open' ? 'bad' : 'plain'}>
              <b>{letter.code}:</b> {letter.cause}
            </Notice>
            <Panel title="Record">
              <Facts
                of={[
                  ['Status', <Status key="status" of={letter.status} />],
                  ['Origin', `${letter.topic}, partition ${letter.partition}, offset ${letter.offset}`],
                  ['Set aside', `by ${letter.group}, ${dateOf(letter.createdAt)}`],
                  ['Replays', letter.replays],
                  ['Last decided by', letter.changedBy],
                  ['Key', textOf(letter.key)],
                  ...Object.entries(letter.headers).map(([name, value]): [string, string | null] => [
                    `Header ${name}`,
                    textOf(value),
                  ]),
                ]}
              />
              <Verbatim>{textOf(letter.value) ?? 'It has no value.'}</Verbatim>
            </Panel>
          </>
        )}
      </Answer>
    </Page>
  );
}
