import { Group, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { type ReactNode, useEffect } from 'react';
import { useLive } from '../data/live.js';
import { Notice } from '../parts/answer.js';

interface Props {
  title: string;
  subtitle?: ReactNode;
  actions?: ReactNode;
  /** What it follows: the lists, or one case. */
  live?: 'lists' | { caseId: string };
  children: ReactNode;
}

export function Page({ title, subtitle, actions, live, children }: Props) {
  useDocumentTitle(`${title} · Caseline`);
  const isConnected = useLive(typeof live === 'object' ? live.caseId : undefined, live !== undefined);
  // As on a page that has loaded, the keyboard goes on from its top.
  useEffect(() => {
    document.querySelector('main')?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, []);

  return (
    <Stack>
      <Group justify="space-between" align="flex-start" gap="xs">
        <div>
          <Title>{title}</Title>
          {subtitle && (
            <Text component="div" size="sm" c="dimmed" className="prose">
              {subtitle}
            </Text>
          )}
        </div>
        <Group gap="xs">{actions}</Group>
      </Group>
      {!isConnected && (
        <Notice tone="warn">Caseline does not answer, so this page may be out of date. It keeps trying.</Notice>
      )}
      {children}
    </Stack>
  );
}
