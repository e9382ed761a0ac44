import { MultiSelect, type MultiSelectProps, NativeSelect, Stack, Textarea } from '@mantine/core';
import { useDebouncedValue, useDisclosure } from '@mantine/hooks';
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { Case, Forecast, JsonObject, Obstacle } from 'caseline/client';
import { type ReactNode, useState } from 'react';
import { parseFields } from '../data/json.js';
import { useCaseTypes, useRead } from '../data/reads.js';
import { codeStyles } from '../parts/actions.js';
import { Answer, Notice } from '../parts/answer.js';
import { Rows } from '../parts/rows.js';
import { Tag, type Tone } from '../parts/tag.js';
import { When } from '../parts/time.js';

/** What a dialog's fields have come to. It is sent as it was tried. */
export const orderIn = <Order,>({
  order = '{}',
  json = '',
}: Record<string, string>): Order & { dossier: JsonObject } => ({
  ...JSON.parse(order),
  dossier: parseFields(json),
});

interface DryRunProps<Order, Result> {
  order: Order;
  /** False while there is nothing to try. */
  isReady: boolean;
  run(order: Order & { dossier: JsonObject; dryRun: true }): Promise<Result>;
  children(result: Result): ReactNode;
}

/** The last part of a dialog: fields for the dossier, and what the order would do, tried anew whenever it changes. */
export function DryRun<Order, Result>({ order, isReady, run, children }: DryRunProps<Order, Result>) {
  const [typed, setTyped] = useState('');
  const [json] = useDebouncedValue(typed, 400);
  const query: UseQueryResult<Result> = useQuery({
    queryKey: ['dryRun', order, json],
    queryFn: async () => run({ ...order, dossier: parseFields(json), dryRun: true }),
    enabled: isReady,
    gcTime: 0,
    // Each one is audited, and that of a batch is costly.
    meta: { isFixed: true },
  });
  return (
    <>
      <input type="hidden" name="order" value={JSON.stringify(order)} />
      <Textarea
        name="json"
        label="Fields to set in the dossier"
        placeholder="{}"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        autosize
        spellCheck={false}
        styles={codeStyles}
      />
      {isReady && (
        <Stack gap="xs" role="region" aria-label="Dry run">
          <Answer to={query}>{children}</Answer>
        </Stack>
      )}
    </>
  );
}

/** Its list closes after each choice, since it would cover the dry run. */
export function ElementSelect(props: MultiSelectProps) {
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <MultiSelect
      {...props}
      searchable
      dropdownOpened={isOpen}
      onDropdownOpen={open}
      onDropdownClose={close}
      onOptionSubmit={close}
    />
  );
}

export function ObstacleNotice({ of: { message, fix }, children }: { of: Obstacle; children?: ReactNode }) {
  return (
    <Notice tone="bad">
      {children}
      <b>{message}</b> {fix}
    </Notice>
  );
}

const tones: Record<Forecast['waits'][number]['change'], Tone> = { kept: 'plain', begun: 'good', ended: 'warn' };

export function CaseForecast({ of: { obstacles, status, waits } }: { of: Forecast }) {
  if (obstacles.length > 0) return obstacles.map((obstacle) => <ObstacleNotice key={obstacle.message} of={obstacle} />);
  return (
    <>
      <Notice tone="plain">
        Nothing stands in the way. The case would {status === 'active' ? 'go on' : `be ${status}`}.
      </Notice>
      <Rows
        items={waits}
        keyOf={(_, index) => `${index}`}
        empty="It waits for no task or event."
        columns={[
          { title: 'Would be', cell: ({ change }) => <Tag tone={tones[change]}>{change}</Tag> },
          { title: 'What', cell: ({ kind }) => kind },
          { title: 'Element', cell: ({ elementId }) => elementId },
          { title: 'Due', cell: ({ dueAt }) => dueAt && <When at={dueAt} /> },
        ]}
      />
    </>
  );
}

/** The case's own process, or one that it has called and waits for. `process` is as the API takes it. */
export function useRunningProcess({ id }: Case) {
  const types = useCaseTypes();
  const [chosen, choose] = useState(0);
  const running = useRead('getPath', { id }).data?.processes.filter(
    ({ elements, stuck }, index) => index === 0 || stuck.length > 0 || elements.some(({ active }) => active > 0),
  );
  const walk = running?.[chosen] ?? running?.[0];
  const select = running && running.length > 1 && (
    <NativeSelect
      label="Process"
      value={`${chosen}`}
      data={running.map(({ type, version }, index) => ({
        value: `${index}`,
        label: `${types.nameOf(type)}, version ${version}`,
      }))}
      onChange={({ target }) => choose(Number(target.value))}
    />
  );
  return { walk, select, process: walk === running?.[0] ? undefined : walk?.type };
}
