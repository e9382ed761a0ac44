import { NativeSelect, SimpleGrid, TagsInput, Text } from '@mantine/core';
import type { BatchForecast, Case, Operations } from 'caseline/client';
import { type ReactNode, useState } from 'react';
import { api } from '../data/api.js';
import { type BatchOrder, useStartBatch } from '../data/batches.js';
import { useRead } from '../data/reads.js';
import { applied, DialogAction } from '../parts/actions.js';
import { Answer, Loading, Notice } from '../parts/answer.js';
import { CaseLink } from '../parts/links.js';
import { counted } from '../parts/words.js';
import { useChoices } from './elements.js';
import { CaseForecast, DryRun, ElementSelect, ObstacleNotice, orderIn, useRunningProcess } from './parts.js';

type CaseOrder = Omit<Operations['migrateCase']['input'], 'dryRun'>;
type Migration = Required<Pick<CaseOrder, 'version' | 'mapping' | 'reset' | 'remove'>>;

export function MigrateCase({ found }: { found: Case }) {
  return (
    <DialogAction label="Migrate" run={(fields) => api.migrateCase(orderIn<CaseOrder>(fields), applied)}>
      <CaseFields found={found} />
    </DialogAction>
  );
}

function CaseFields({ found }: { found: Case }) {
  const { walk, select, process } = useRunningProcess(found);
  if (!walk) return <Loading />;
  return (
    <>
      {select}
      <MigrationFields key={`${walk.version} ${walk.type}`} type={walk.type} from={walk.version}>
        {(migration) => (
          <DryRun order={{ id: found.id, process, ...migration }} isReady run={(order) => api.migrateCase(order)}>
            {(forecast) => <CaseForecast of={forecast} />}
          </DryRun>
        )}
      </MigrationFields>
    </>
  );
}

/** The active cases that are on this version. */
export function MigrateCases({ type, version }: { type: string; version: number }) {
  const startBatch = useStartBatch();
  const run = (fields: Record<string, string>) => startBatch(orderIn<BatchOrder>(fields));
  return (
    <DialogAction label="Migrate its cases" run={run}>
      <MigrationFields key={version} type={type} from={version}>
        {(migration) => (
          <DryRun
            order={{ action: 'migrate-cases' as const, filter: { type, version }, migration }}
            isReady
            run={(order) => api.startBatch(order) as Promise<BatchForecast>}
          >
            {(forecast) => <CasesForecast of={forecast} />}
          </DryRun>
        )}
      </MigrationFields>
    </DialogAction>
  );
}

function CasesForecast({ of: { count, tried = 0, migratable = 0, obstacles = [] } }: { of: BatchForecast }) {
  return (
    <>
      <Notice tone={migratable < tried ? 'warn' : 'plain'}>
        {counted(migratable)} of {counted(tried, 'active case')} would be migrated.
        {migratable < tried && ' The others would stay as they are.'}
        {count > tried && ` ${counted(count - tried)} more were not tried.`}
      </Notice>
      {obstacles.map((obstacle) => (
        <ObstacleNotice key={`${obstacle.code} ${obstacle.elementId}`} of={obstacle}>
          <div>
            {counted(obstacle.cases, 'case')}, such as <CaseLink id={obstacle.caseId} />
          </div>
        </ObstacleNotice>
      ))}
    </>
  );
}

interface FieldsProps {
  type: string;
  from: number;
  children(migration: Migration): ReactNode;
}

function MigrationFields(props: FieldsProps) {
  return (
    <Answer to={useRead('getCaseType', { type: props.type })}>
      {({ version: latest }) =>
        latest === 1 ? (
          <Text size="sm">This model has only one version. Deploy another first.</Text>
        ) : (
          <Choices {...props} latest={latest} />
        )
      }
    </Answer>
  );
}

function Choices({ type, from, latest, children }: FieldsProps & { latest: number }) {
  const versions = Array.from({ length: latest }, (_, index) => latest - index).filter((each) => each !== from);
  const [migration, setMigration] = useState<Migration>({
    version: versions[0] as number,
    mapping: {},
    reset: [],
    remove: [],
  });
  const [old, next] = [useChoices(type, from), useChoices(type, migration.version)];
  const lacking = (one = old, other = next) =>
    (other && one?.filter(({ value }) => !other.some((each) => each.value === value))) ?? [];
  const added = lacking(next, old);

  function map(id: string, to: string): void {
    const { [id]: _, ...others } = migration.mapping;
    setMigration({ ...migration, mapping: to ? { ...others, [id]: to } : others });
  }

  return (
    <>
      <NativeSelect
        label={`From version ${from} to`}
        value={`${migration.version}`}
        data={versions.map((version) => ({ value: `${version}`, label: `Version ${version}` }))}
        onChange={({ target }) => setMigration({ ...migration, version: Number(target.value), mapping: {} })}
      />
      <SimpleGrid cols={{ base: 1, sm: 2 }} verticalSpacing="xs" hidden={lacking().length === 0}>
        {lacking().map(({ value, label, kind }) => (
          <NativeSelect
            key={value}
            label={`${label} becomes`}
            value={Object.hasOwn(migration.mapping, value) ? migration.mapping[value] : ''}
            data={[{ value: '', label: 'Nothing' }, ...added.filter((each) => each.kind === kind)]}
            onChange={({ target }) => map(value, target.value)}
          />
        ))}
      </SimpleGrid>
      <ElementSelect
        label="Make afresh"
        description="Open tasks, timers and subscriptions keep their settings, unless they are named here. A token that has come to a join by a flow named here is given up."
        data={old?.filter(({ kind }) => /Task$|Event$|^sequenceFlow$/.test(kind))}
        value={migration.reset}
        onChange={(reset) => setMigration({ ...migration, reset })}
      />
      <TagsInput
        label="Fields to remove from the dossier"
        value={migration.remove}
        onChange={(remove) => setMigration({ ...migration, remove })}
      />
      {children(migration)}
    </>
  );
}
