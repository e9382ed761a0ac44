import { Text } from '@mantine/core';
import type { Case } from 'caseline/client';
import { api } from '../data/api.js';
import { useCaseTypes } from '../data/reads.js';
import { Action, applied, DialogAction } from '../parts/actions.js';
import { MigrateCase } from '../running-cases/migrate.js';
import { MoveToken } from '../running-cases/move.js';

export function CaseRepairs({ found }: { found: Case }) {
  const { id, type, status, pausedBy } = found;
  if (!useCaseTypes().may('repair', type) || status !== 'active') return null;
  return (
    <>
      {pausedBy ? (
        <Action label="Resume" run={() => api.resumeCase({ id }, applied)} done="The case goes on." />
      ) : (
        <Action label="Pause" run={() => api.pauseCase({ id }, applied)} done="The case is paused." />
      )}
      <MigrateCase found={found} />
      <MoveToken found={found} />
      <CancelCase id={id} />
    </>
  );
}

export function CancelCase({ id }: { id: string }) {
  return (
    <DialogAction
      label="Cancel the case"
      isDrastic
      run={() => api.cancelCase({ id }, applied)}
      done="The case is cancelled."
    >
      <Text size="sm">Its tasks, timers and incidents end. This cannot be undone.</Text>
    </DialogAction>
  );
}
