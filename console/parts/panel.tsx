import { Group, Paper, Stack, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { Boundary } from './boundary.js';

export function Panel({ title, actions, children }: { title?: string; actions?: ReactNode; children: ReactNode }) {
  return (
    <Paper component="section" aria-label={title} withBorder p="md" miw={0}>
      <Stack gap="sm">
        {title && (
          <Group justify="space-between" gap="xs">
            <Title order={2} className="prose">
              {title}
            </Title>
            {actions && <Group gap="xs">{actions}</Group>}
          </Group>
        )}
        <Boundary>{children}</Boundary>
      </Stack>
    </Paper>
  );
}
