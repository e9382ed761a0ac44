import { Stack, Text, Title } from '@mantine/core';
import type { Case } from 'caseline/client';
import type { ComponentType } from 'react';
import { useParams } from 'react-router';
import { Empty } from '../parts/answer.js';
import { Boundary } from '../parts/boundary.js';
import { Sections } from '../parts/links.js';
import { Panel } from '../parts/panel.js';
import { useMe } from '../session/session.js';
import { Page } from '../shell/page.js';
import { Batches } from './batch-page.js';
import { DeadLetters } from './dead-letter-page.js';
import { Locks, OverdueTimers, ParkedCommands } from './holdups.js';
import { Incidents } from './incidents.js';
import { Messages } from './messages.js';
import type { Scope } from './scope.js';
import { Retries, Unserved } from './tasks.js';

interface Topic {
  path: string;
  label: string;
  about: string;
  Body: ComponentType<Scope>;
  right?: string;
  /** It cannot be narrowed to one case. */
  isGeneral?: boolean;
}

const topics: Topic[] = [
  {
    path: 'incidents',
    label: 'Incidents',
    Body: Incidents,
    about: 'Failures that no more retries are coming for. Each case waits at its last save point.',
  },
  { path: 'retries', label: 'Retries', Body: Retries, about: 'Tasks that have failed, and will be tried again.' },
  {
    path: 'parked',
    label: 'Parked',
    Body: ParkedCommands,
    about: 'Commands that wait in their case, in the order of their arrival.',
  },
  { path: 'locks', label: 'Locks', Body: Locks, about: 'While a task has the lock, all other work on its case waits.' },
  {
    path: 'timers',
    label: 'Overdue timers',
    Body: OverdueTimers,
    about: 'Timers that should have fired. Is a process with the role “processor” running?',
  },
  {
    path: 'unserved',
    label: 'Unserved',
    Body: Unserved,
    about: 'Tasks that no worker has a handler for. They go on when one that has it starts.',
  },
  {
    path: 'messages',
    label: 'Messages',
    Body: Messages,
    right: 'monitor',
    about: 'Messages and signals that no case has taken.',
  },
  {
    path: 'dead-letters',
    label: 'Dead letters',
    Body: DeadLetters,
    right: 'monitor',
    isGeneral: true,
    about: 'Records that a consumer could not use, and has set aside.',
  },
  {
    path: 'batches',
    label: 'Batches',
    Body: Batches,
    isGeneral: true,
    about: 'Actions on many tasks, cases or incidents.',
  },
];

function useTopics(): Topic[] {
  const { rights } = useMe();
  return topics.filter(({ right }) => !right || rights.includes(right));
}

export function MaintenancePage() {
  const { section = 'incidents' } = useParams();
  const offered = useTopics();
  const shown = offered.find(({ path }) => path === section);
  return (
    <Page title="Maintenance" live="lists">
      <Sections
        label="Kinds of problem"
        of={offered.map((each) => ({ path: `/maintenance/${each.path}`, label: each.label, isHere: each === shown }))}
      />
      <Panel key={section}>
        {shown ? (
          <>
            <Text size="sm" c="dimmed">
              {shown.about}
            </Text>
            <shown.Body />
          </>
        ) : (
          <Empty>There is no such page.</Empty>
        )}
      </Panel>
    </Page>
  );
}

export function CaseMaintenance({ found }: { found: Case }) {
  return useTopics()
    .filter(({ isGeneral }) => !isGeneral)
    .map(({ path, label, Body }) => (
      <Stack key={path} gap={4} component="section" aria-label={label}>
        <Title order={3}>{label}</Title>
        <Boundary>
          <Body caseId={found.id} />
        </Boundary>
      </Stack>
    ));
}
