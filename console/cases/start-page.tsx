import { Box, Button, NativeSelect, Stack, TextInput } from '@mantine/core';
import type { JsonObject } from 'caseline/client';
import { Plus } from 'lucide-react';
import { useState } from 'react';
import { Link, useNavigate } from 'react-router';
import { api } from '../data/api.js';
import { useCaseTypes, useRead } from '../data/reads.js';
import { useUrlFilter } from '../data/url-filter.js';
import { Entry } from '../forms/entry.js';
import { announce } from '../parts/actions.js';
import { Answer, Empty } from '../parts/answer.js';
import { Panel } from '../parts/panel.js';
import { useMe } from '../session/session.js';
import { Page } from '../shell/page.js';

export function StartButton() {
  if (!useMe().rights.includes('start')) return null;
  return (
    <Button component={Link} to="/cases/new" leftSection={<Plus size={16} />}>
      Start a case
    </Button>
  );
}

export function StartPage() {
  const types = useCaseTypes();
  const { params, change } = useUrlFilter();
  const offered = types.all.filter(({ rights }) => rights.includes('start'));
  const type = params.get('type') ?? offered[0]?.type;
  return (
    <Page title="Start a case">
      <Box maw={720}>
        <Panel>
          <Answer to={types.query}>
            {() =>
              type === undefined ? (
                <Empty>No case type that you may start is deployed.</Empty>
              ) : (
                <Stack gap="sm">
                  <NativeSelect
                    label="Case type"
                    value={type}
                    data={offered.map(({ type, name }) => ({ value: type, label: name ?? type }))}
                    onChange={({ target }) => change({ type: target.value }, { replace: true })}
                  />
                  <StartForm key={type} type={type} />
                </Stack>
              )
            }
          </Answer>
        </Panel>
      </Box>
    </Page>
  );
}

const nothing = {};

function StartForm({ type }: { type: string }) {
  const me = useMe();
  const types = useCaseTypes();
  const navigate = useNavigate();
  const form = useRead('getStartForm', { type });
  const [businessKey, setBusinessKey] = useState('');
  const isOutsider = me.roles.length === 0;
  // A second press after an answer was lost must not start a second case.
  const [attempt] = useState(() => `${Date.now()}-${Math.random()}`);

  async function start(dossier: JsonObject): Promise<void> {
    const { id } = await api.startCase(
      { type, businessKey: businessKey.trim() || undefined, dossier },
      { idempotencyKey: attempt },
    );
    announce('The case is started.');
    await navigate(isOutsider || types.may('read', type) ? `/cases/${id}` : '/cases');
  }

  return (
    <>
      {!isOutsider && (
        <TextInput
          label="Business key"
          description="Optional. Messages can find the case by it."
          maxLength={255}
          value={businessKey}
          onChange={({ target }) => setBusinessKey(target.value)}
        />
      )}
      <Answer to={form}>
        {(found) => <Entry form={found} seen={nothing} submitLabel="Start the case" onSubmit={start} />}
      </Answer>
    </>
  );
}
