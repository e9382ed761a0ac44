import { Button, Group, Skeleton, Stack, Text } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { CaselineError } from 'caseline/client';
import type { ReactNode } from 'react';
import { isRefusal } from '../data/api.js';
import type { Tone } from './tag.js';

/** Shows a read in whatever state it is. What was read stays while Caseline cannot be reached. */
export function Answer<Data>({ to, children }: { to: UseQueryResult<Data>; children: (data: Data) => ReactNode }) {
  if (to.error && (isRefusal(to.error) || to.data === undefined))
    return <Failure error={to.error} retry={to.refetch} />;
  return to.data === undefined ? <Loading /> : children(to.data);
}

export function Loading() {
  return (
    <Stack gap="xs" role="status" aria-label="Loading" aria-busy>
      {['90%', '70%', '80%'].map((width) => (
        <Skeleton key={width} h={16} w={width} />
      ))}
    </Stack>
  );
}

export function Empty({ children }: { children: ReactNode }) {
  return (
    <Text size="sm" c="dimmed" ta="center" py="md">
      {children}
    </Text>
  );
}

export function Notice({ tone, action, children }: { tone: Tone; action?: ReactNode; children: ReactNode }) {
  return (
    <Group
      className="notice"
      data-tone={tone}
      role={tone === 'bad' ? 'alert' : 'status'}
      justify="space-between"
      gap="xs"
    >
      <div style={{ flex: '1 1 200px' }}>{children}</div>
      {action}
    </Group>
  );
}

export function Failure({ error, retry }: { error: Error; retry?: () => unknown }) {
  return (
    <Notice
      tone="bad"
      action={
        retry && (
          <Button size="xs" variant="default" onClick={() => retry()}>
            Try again
          </Button>
        )
      }
    >
      <b>{error.message}</b> {error instanceof CaselineError && error.fix}
    </Notice>
  );
}
