import { Button, Stack, Text } from '@mantine/core';
import type { Case, Form, JsonObject, ListedTask, Me, TaskWithData } from 'caseline/client';
import { useEffect, useEffectEvent, useState } from 'react';
import { useLocation, useNavigate } from 'react-router';
import { LockNotice } from '../cases/notices.js';
import { queries, refresh } from '../data/api.js';
import { isSame } from '../data/json.js';
import { useCaseTypes } from '../data/reads.js';
import { Entry } from '../forms/entry.js';
import { labelAt } from '../forms/fields.js';
import { Action, announce } from '../parts/actions.js';
import { Failure, Notice } from '../parts/answer.js';
import { nameOf } from '../parts/links.js';
import { When } from '../parts/time.js';
import { useMe } from '../session/session.js';
import { Hold, type Saving } from './hold.js';
import { offeredTo } from './task-columns.js';

const savings = { idle: '', saving: 'Saving the draft…', saved: 'Draft saved', failed: '' };

export function TaskForm({ task, form, found }: { task: TaskWithData; form: Form; found?: Case }) {
  const me = useMe();
  const types = useCaseTypes();
  const navigate = useNavigate();
  const { search, state } = useLocation();
  const [saving, setSaving] = useState<Saving>({ state: 'idle' });
  const [hold] = useState(() => new Hold(task, me.user, setSaving));
  /** Until the person types, the form follows the task's draft, which a colleague may be writing. */
  const [typed, setTyped] = useState(hold.unsaved);
  const [opened, setOpened] = useState(() => openingOf(task, me));
  if (!typed && !isSame(task.draft, opened.draft)) setOpened(openingOf(task, me));
  const draft = typed ?? opened.draft;

  const open = useEffectEvent(() => hold.open(task));
  useEffect(() => {
    open();
    // If this fails, the lease runs out, and what is unsaved waits in this tab.
    return () => void hold.leave().then(refresh, () => {});
  }, [hold]);

  async function handIn(dossier: JsonObject): Promise<void> {
    await hold.handIn(dossier);
    announce(`“${nameOf(task)}” is handed in.`);
    const next = state?.fromCase ? undefined : takeNextAfter(task.id, me);
    await navigate(state?.fromCase ? `/cases/${task.caseId}` : `/work${next ? `/${next.id}` : ''}${search}`, {
      replace: true,
    });
  }

  const isMine = task.status === 'started' && task.holder === me.user;
  const obstacle = obstacleTo(task, me, !found || types.may('work', found.type));
  const isLockedByOther = !!found?.lock && found.lock.taskId !== task.id;
  const overtaken = Object.keys(draft ?? {}).filter(
    (name) => !isSame(opened.known[name], task.dossier[name]) && !isSame(draft?.[name], task.dossier[name]),
  );

  return (
    <Stack gap="sm">
      {obstacle && <Notice tone="plain">{obstacle}</Notice>}
      {!obstacle && !isMine && isLockedByOther && <LockNotice found={found} />}
      {!obstacle && task.draftBy && task.draftBy !== me.user && (
        <Notice tone="busy">This form has a draft by {task.draftBy}.</Notice>
      )}
      {!obstacle && overtaken.length > 0 && (
        <Notice tone="warn">
          The case has another value for {overtaken.map((name) => labelAt(form.form, `/${name}`)).join(', ')}. It may be
          newer than this form's, which replaces it when you hand in.
        </Notice>
      )}
      <Entry
        key={JSON.stringify(opened.draft)}
        form={form}
        seen={task.dossier}
        draft={draft}
        isReadOnly={!!obstacle}
        submitLabel="Hand in"
        onSubmit={handIn}
        onChange={(entered) => {
          setTyped(entered);
          hold.keep(entered);
        }}
      >
        {!obstacle && !isMine && <Action size="sm" label="Start" run={() => hold.start()} />}
        {isMine && (
          <Button variant="default" onClick={() => navigate(`/work${search}`)}>
            Put aside
          </Button>
        )}
        <Text size="sm" c="dimmed" role="status">
          {!obstacle && savings[saving.state]}
        </Text>
      </Entry>
      {!obstacle && saving.state === 'failed' && <Failure error={saving.error} />}
      {!obstacle && (
        <Text size="xs" c="dimmed">
          {isMine && task.leaseEndsAt
            ? 'The task is yours while this page is open.'
            : 'Changing the form starts the task, so that nobody else works on it meanwhile.'}
          {task.expiresAt && (
            <>
              {' '}
              It expires <When at={task.expiresAt} />.
            </>
          )}
        </Text>
      )}
    </Stack>
  );
}

/** While a draft was put aside, the case may have changed under it. So its values in the case count as unknown. */
function openingOf({ draft, dossier, status, holder }: TaskWithData, { user }: Me) {
  const wasHeld = status === 'started' && holder === user;
  return {
    draft,
    known: Object.fromEntries(Object.entries(dossier).filter(([name]) => wasHeld || !(name in (draft ?? {})))),
  };
}

/** Why this person cannot work on it. */
function obstacleTo(task: TaskWithData, { user, groups, roles }: Me, isStaff: boolean): string | undefined {
  const { kind, status, holder, assignee, candidateUsers, candidateGroups } = task;
  if (kind !== 'user') return 'This task is automatic.';
  if (status === 'completing' || status === 'completed') return `${holder ?? 'Someone'} has handed this task in.`;
  if (status === 'started') return holder === user ? undefined : `${holder} is working on this task.`;
  if (status !== 'open') return `This task is ${status}.`;
  const namesNobody = assignee === null && candidateUsers.length + candidateGroups.length === 0;
  const namesThem = assignee
    ? assignee === user
    : candidateUsers.includes(user) || candidateGroups.some((group) => groups.includes(group));
  if (roles.includes('admin') || namesThem || (namesNobody && isStaff)) return undefined;
  return namesNobody ? 'Your role does not work on tasks.' : `This task is for ${offeredTo(task)}.`;
}

/** Takes a task off the lists that were read, and gives the one after it in the latest of them. So no request is waited for. */
function takeNextAfter(id: string, me: Me): ListedTask | undefined {
  type List = { items: ListedTask[] };
  const lists = queries
    .getQueryCache()
    .findAll({ queryKey: ['getWorkList'] })
    .toSorted((one, other) => other.state.dataUpdatedAt - one.state.dataUpdatedAt);
  const items =
    lists
      .map(({ state }) => (state.data as List | undefined)?.items ?? [])
      .find((all) => all.some((task) => task.id === id)) ?? [];
  for (const { queryKey, state } of lists) {
    queries.setQueryData<List>(
      queryKey,
      (list) => list && { ...list, items: list.items.filter((task) => task.id !== id) },
      { updatedAt: state.dataUpdatedAt },
    );
  }
  return items
    .slice(items.findIndex((task) => task.id === id) + 1)
    .find(({ holder }) => holder === null || holder === me.user);
}
