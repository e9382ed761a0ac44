import { Button, Group, Modal, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { Form, JsonObject, ListedTask } from 'caseline/client';
import { useMemo } from 'react';
import { useStartBatch } from '../data/batches.js';
import { once, useRead } from '../data/reads.js';
import { Entry } from '../forms/entry.js';
import { fieldsOf, questionsOf } from '../forms/fields.js';
import { Answer, Notice } from '../parts/answer.js';
import { nameOf } from '../parts/links.js';
import { counted } from '../parts/words.js';
import { useMe } from '../session/session.js';
import { Assign } from './assign.js';

export function BulkBar({ tasks, clear }: { tasks: ListedTask[]; clear(): void }) {
  const me = useMe();
  const [isHandingIn, { open, close }] = useDisclosure();

  const actions = (
    <Group gap="xs">
      {me.rights.includes('work') && (
        <Button size="xs" onClick={open}>
          Hand in…
        </Button>
      )}
      {me.rights.includes('assign') && <Assign tasks={tasks} onAssigned={clear} />}
      <Button size="xs" variant="default" onClick={clear}>
        Clear
      </Button>
    </Group>
  );
  return (
    <>
      <Notice tone="busy" action={actions}>
        {counted(tasks.length, 'task')} selected
      </Notice>
      <Modal
        opened={isHandingIn}
        onClose={close}
        title={`Hand in ${counted(tasks.length, 'task')}`}
        size="lg"
        closeOnClickOutside={false}
      >
        <HandInMany tasks={tasks as [ListedTask]} />
      </Modal>
    </>
  );
}

const nothing = {};

function HandInMany({ tasks }: { tasks: [ListedTask, ...ListedTask[]] }) {
  const startBatch = useStartBatch();
  const [first] = tasks;
  const form = useRead('getTaskForm', { id: first.id }, once);
  const other = tasks.find((task) => task.elementId !== first.elementId || task.case.type !== first.case.type);
  if (other)
    return (
      <Text size="sm">
        “{nameOf(first)}” and “{nameOf(other)}” have different forms. Select tasks of one kind.
      </Text>
    );

  const handIn = (dossier: JsonObject) =>
    startBatch({ action: 'complete-tasks', ids: tasks.map(({ id }) => id), dossier });
  return (
    <Stack>
      <Text size="sm">
        Each case gets the same answers, and keeps its own for what you leave empty. A task that someone has started is
        left out.
      </Text>
      <Answer to={form}>{(found) => <SharedAnswers form={found} onSubmit={handIn} />}</Answer>
    </Stack>
  );
}

function SharedAnswers({ form, onSubmit }: { form: Form; onSubmit(dossier: JsonObject): Promise<void> }) {
  const shared = useMemo(
    // A schema's form would ask again for what each case has of its own. `hasSchema` keeps blanks from being sent.
    (): Form =>
      form.form && form.source !== 'schema'
        ? { ...form, form: questionsOf(form.form), hasSchema: true }
        : { ...form, source: 'none', form: null },
    [form],
  );
  if (fieldsOf(shared.form).some(({ path }) => path.includes('.'))) {
    return (
      <Notice tone="warn">
        This form changes parts of an object or a list, whose other parts differ from case to case. Hand these tasks in
        one by one.
      </Notice>
    );
  }
  return <Entry form={shared} seen={nothing} submitLabel="Hand in all" onSubmit={onSubmit} />;
}
