import { Button, Group, Paper, Stack, Text, TextInput, Title } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { Form, JsonObject, Simulation } from 'caseline/client';
import { useState } from 'react';
import { api, briefly, queries } from '../data/api.js';
import { processesIn } from '../data/bpmn.js';
import { parseFields, pretty } from '../data/json.js';
import { Entry } from '../forms/entry.js';
import { Action, DialogAction, JsonField } from '../parts/actions.js';
import { Answer, Notice } from '../parts/answer.js';
import { Data } from '../parts/facts.js';
import { nameOf } from '../parts/links.js';
import { Status } from '../parts/tag.js';
import { dateOf } from '../parts/time.js';
import { download, isDecision, uploadsOf, type Work } from './work.js';

/** The server keeps nothing: each step runs all the steps again. So a change to the model shows at once. */
export function useSimulation(work: Work, isWanted: boolean) {
  const [steps, setSteps] = useState<JsonObject[]>([]);
  const runOf = (all: JsonObject[]) => ({
    queryKey: ['simulation', uploadsOf(work), all],
    queryFn: () => api.simulate({ files: uploadsOf(work), steps: all }, briefly),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 10_000,
    meta: { isFixed: true },
  });
  const query = useQuery({ ...runOf(steps), enabled: isWanted && steps.length > 0, placeholderData: keepPreviousData });
  /** A step that is refused is not added. */
  async function take(step: JsonObject): Promise<void> {
    await queries.fetchQuery(runOf([...steps, step]));
    setSteps([...steps, step]);
  }
  return { steps, setSteps, take, query, standing: steps.length > 0 ? query.data : undefined };
}

type Take = (step: JsonObject) => Promise<void>;

const onlyJson: Form = { source: 'none', form: null, instructions: null, hasSchema: false };
const nothing = {};

function processIdIn(xml: string): string {
  return processesIn(xml).find((process) => /true|1/.test(process.getAttribute('isExecutable') ?? ''))?.id ?? '';
}

export function StepThrough({
  work,
  simulation: { steps, setSteps, take, query },
}: {
  work: Work;
  simulation: ReturnType<typeof useSimulation>;
}) {
  if (steps.length === 0) {
    return (
      <Stack gap="sm">
        <Text size="sm">
          Runs one case on the real engine, with a clock of its own. Nothing is deployed and no handler is called: you
          play each task.
        </Text>
        <Entry
          form={onlyJson}
          seen={nothing}
          submitLabel="Start"
          onSubmit={(dossier) => take({ start: processIdIn(work.xml), dossier })}
        />
      </Stack>
    );
  }
  const { status, tasks = [] } = query.data ?? {};
  const saveScenario = () => {
    const expect = tasks.length > 0 ? { status } : { status, open: [] };
    download(
      work.name.replace(/\.[^.]*$/, '.scenario.json'),
      pretty({ models: [work.name, ...Object.keys(work.resources).filter(isDecision)], steps: [...steps, { expect }] }),
    );
  };
  return (
    <Stack gap="sm">
      <Group gap={6}>
        <Button size="compact-xs" variant="default" onClick={() => setSteps(steps.slice(0, -1))}>
          Step back
        </Button>
        <Button size="compact-xs" variant="default" onClick={() => setSteps([])}>
          Start over
        </Button>
        <Button size="compact-xs" variant="default" onClick={saveScenario}>
          Save as a test
        </Button>
      </Group>
      <Answer to={query}>{(standing) => <Standing key={steps.length} standing={standing} take={take} />}</Answer>
    </Stack>
  );
}

function Standing({
  standing: { now, status, dossier, tasks, subscriptions, incidents, log },
  take,
}: {
  standing: Simulation;
  take: Take;
}) {
  const secondsUntil = (time: string) => Math.max(0, Math.ceil((Date.parse(time) - Date.parse(now)) / 1000));
  const events = new Map(subscriptions.map((each) => [`${each.elementId} ${each.kind}`, each]));
  return (
    <>
      <div role="status">
        <Status of={status} /> at {dateOf(now)}
      </div>
      {incidents.map(({ elementId, message, fix }) => (
        <Notice key={elementId + message} tone="bad">
          <b>{message}</b> {fix}
        </Notice>
      ))}
      {incidents.length > 0 && (
        <DialogAction
          label="Retry with data"
          run={async ({ json = '' }) => take({ retry: true, dossier: parseFields(json) })}
        >
          <JsonField label="Fields to set" />
        </DialogAction>
      )}
      {tasks.map((task) => (
        <OpenTask key={task.elementId} task={task} take={take} />
      ))}
      {[...events].map(([key, event]) =>
        event.kind === 'timer' ? (
          <Action
            key={key}
            label={`Wait for the timer “${event.elementId}”`}
            run={() => take({ advance: `PT${secondsUntil(event.dueAt)}S` })}
          />
        ) : (
          <DialogAction
            key={key}
            label={`Send “${event.name}”`}
            run={async ({ json = '' }) => take({ [event.kind]: event.name, payload: parseFields(json) })}
          >
            <JsonField label="Payload" />
          </DialogAction>
        ),
      )}
      <Group justify="space-between">
        <Title order={2}>Dossier</Title>
        {status === 'active' && (
          <DialogAction
            size="compact-xs"
            label="Set fields"
            run={async ({ json = '' }) => take({ set: parseFields(json) })}
          >
            <JsonField label="Fields" />
          </DialogAction>
        )}
      </Group>
      <Data value={dossier} />
      {log.length > 0 && (
        <>
          <Title order={2}>Timeline</Title>
          <div className="prose">{log.join('\n')}</div>
        </>
      )}
    </>
  );
}

function OpenTask({ task, take }: { task: Simulation['tasks'][number]; take: Take }) {
  const { elementId, taskType, dossier, form } = task;
  return (
    <Paper component="section" aria-label={nameOf(task)} withBorder p="sm">
      <Title order={2} mb="xs" className="prose">
        {nameOf(task)}
      </Title>
      <Entry
        form={form ?? { ...onlyJson, instructions: `What “${taskType}” returns.` }}
        seen={dossier}
        submitLabel="Complete"
        onSubmit={(dossier) => take({ complete: elementId, dossier })}
      >
        <DialogAction label="Throw an error" run={({ code = '' }) => take({ throwError: elementId, code })}>
          <TextInput name="code" label="Error code" required data-autofocus />
        </DialogAction>
        {taskType && <Action label="Fail" run={() => take({ fail: elementId })} />}
      </Entry>
    </Paper>
  );
}
