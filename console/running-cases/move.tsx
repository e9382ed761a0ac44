import { Text } from '@mantine/core';
import type { Case, Operations, Walk } from 'caseline/client';
import { useState } from 'react';
import { api } from '../data/api.js';
import { applied, DialogAction } from '../parts/actions.js';
import { Loading } from '../parts/answer.js';
import { useChoices } from './elements.js';
import { CaseForecast, DryRun, ElementSelect, orderIn, useRunningProcess } from './parts.js';

type Order = Omit<Operations['moveTokens']['input'], 'dryRun'>;

export function MoveToken({ found }: { found: Case }) {
  return (
    <DialogAction label="Move a token" run={(fields) => api.moveTokens(orderIn<Order>(fields), applied)}>
      <Text size="sm">What is cancelled ends at once, even a task that someone is working on.</Text>
      <ProcessFields found={found} />
    </DialogAction>
  );
}

function ProcessFields({ found }: { found: Case }) {
  const { walk, select, process } = useRunningProcess(found);
  if (!walk) return <Loading />;
  return (
    <>
      {select}
      <MoveFields key={walk.type} found={found} walk={walk} process={process} />
    </>
  );
}

function MoveFields({ found, walk, process }: { found: Case; walk: Walk; process: string | undefined }) {
  const [cancel, setCancel] = useState<string[]>([]);
  const [start, setStart] = useState<string[]>([]);
  const choices = useChoices(walk.type, walk.version);
  const waiting = new Set([
    ...walk.stuck,
    ...[...walk.elements.filter(({ active }) => active > 0), ...found.tasks].map(({ elementId }) => elementId),
  ]);
  return (
    <>
      <ElementSelect
        label="Cancel what waits at"
        data={choices?.filter(({ value }) => waiting.has(value) || cancel.includes(value))}
        value={cancel}
        onChange={setCancel}
      />
      <ElementSelect label="Start before" data={choices} value={start} onChange={setStart} />
      <DryRun
        order={{ id: found.id, process, cancel, start }}
        isReady={cancel.length + start.length > 0}
        run={(order) => api.moveTokens(order)}
      >
        {(forecast) => <CaseForecast of={forecast} />}
      </DryRun>
    </>
  );
}
