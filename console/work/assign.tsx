import { TextInput } from '@mantine/core';
import { api } from '../data/api.js';
import { DialogAction } from '../parts/actions.js';
import { useMe } from '../session/session.js';

interface Props {
  tasks: { id: string }[];
  /** By default whoever is signed in. */
  proposed?: string | null;
  onAssigned?(): void;
}

/** A task that is refused holds up none of the others. */
export function Assign({ tasks, proposed, onAssigned }: Props) {
  const me = useMe();
  const isOne = tasks.length === 1;

  async function assign({ assignee }: Record<string, string>): Promise<void> {
    const refusals: Error[] = [];
    for (const { id } of tasks)
      await api.assignTask({ id, assignee: assignee?.trim() || null }).catch((error) => refusals.push(error));
    const [first] = refusals;
    if (!first) return onAssigned?.();
    throw isOne ? first : new Error(`${refusals.length} of ${tasks.length} could not be assigned. ${first.message}`);
  }

  return (
    <DialogAction label="Assign" run={assign} done={isOne ? 'The task is assigned.' : 'The tasks are assigned.'}>
      <TextInput
        name="assignee"
        label="To"
        description={`Leave it empty to offer ${isOne ? 'it to its' : 'them to their'} candidates again.`}
        defaultValue={proposed ?? me.user}
        data-autofocus
      />
    </DialogAction>
  );
}
