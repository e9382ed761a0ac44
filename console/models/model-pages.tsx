import { Button, NativeSelect, Text } from '@mantine/core';
import type { CaseType } from 'caseline/client';
import { Link, useParams } from 'react-router';
import { api } from '../data/api.js';
import { useCaseTypes, useRead } from '../data/reads.js';
import { searchOf, useUrlFilter } from '../data/url-filter.js';
import { DeployedDiagram } from '../diagram/deployed-diagram.js';
import { Action, DialogAction } from '../parts/actions.js';
import { Answer, Notice } from '../parts/answer.js';
import { modelPath, To } from '../parts/links.js';
import { Panel } from '../parts/panel.js';
import { Lines, Rows } from '../parts/rows.js';
import { When } from '../parts/time.js';
import { counted } from '../parts/words.js';
import { MigrateCases } from '../running-cases/migrate.js';
import { useMe } from '../session/session.js';
import { Page } from '../shell/page.js';
import { HeatMap } from './heat-map.js';

export function ModelsPage() {
  const mayDeploy = useMe().rights.includes('deploy');
  return (
    <Page
      title="Models"
      live="lists"
      actions={
        mayDeploy && (
          <Button component={Link} to="/modeller">
            Open the modeller
          </Button>
        )
      }
    >
      <Panel>
        <ModelList />
      </Panel>
    </Page>
  );
}

export function ModelList() {
  const types = useCaseTypes();
  const active = useRead('countCaseList', { status: 'active', by: 'type', limit: 1000 }).data?.groups;
  const countOf = (type: string) => active?.find(({ value }) => value === type)?.count ?? 0;
  return (
    <Answer to={types.query}>
      {(all) => (
        <Rows
          items={all}
          keyOf={({ type }) => type}
          empty="No model is deployed."
          columns={[
            {
              title: 'Model',
              cell: ({ type, name, version }) => (
                <Lines below={`${type}, version ${version}`}>
                  <To path={modelPath(type)}>{name ?? type}</To>
                </Lines>
              ),
            },
            {
              title: 'Active cases',
              cell: ({ type, rights }) =>
                active &&
                rights.includes('read') && (
                  <To path={`/cases?${searchOf({ type, status: 'active' })}`}>{counted(countOf(type))}</To>
                ),
            },
            { title: 'Deployed', kind: 'wide', cell: ({ deployedAt }) => <When at={deployedAt} /> },
          ]}
        />
      )}
    </Answer>
  );
}

export function ModelPage() {
  const { type = '' } = useParams();
  const { params, change } = useUrlFilter();
  const mayDeploy = useMe().rights.includes('deploy');
  const query = useRead('getCaseType', { type });
  const latest = query.data;
  const version = Number(params.get('version') ?? latest?.version);
  const actions = latest && (
    <>
      <NativeSelect
        size="xs"
        aria-label="Version"
        value={`${version}`}
        data={Array.from({ length: latest.version }, (_, index) => ({
          value: `${latest.version - index}`,
          label: `Version ${latest.version - index}`,
        }))}
        onChange={({ target }) => change({ version: target.value })}
      />
      {mayDeploy && (
        <Button size="xs" variant="default" component={Link} to={`/modeller?${searchOf({ type, version })}`}>
          Edit
        </Button>
      )}
      {latest.rights.includes('repair') && latest.version > 1 && <MigrateCases type={type} version={version} />}
      {latest.rights.includes('repair') && <PauseType of={latest} />}
    </>
  );
  return (
    <Page title={latest?.name ?? type} subtitle={<To path="/models">All models</To>} actions={actions}>
      <Answer to={query}>
        {({ rights }) =>
          rights.includes('inspect') ? (
            <HeatMap type={type} version={version} />
          ) : (
            <>
              <Notice tone="plain">Counts and times are for those who may inspect these cases.</Notice>
              <Panel>
                <DeployedDiagram type={type} version={version} marks={[]} />
              </Panel>
            </>
          )
        }
      </Answer>
    </Page>
  );
}

function PauseType({ of: { type } }: { of: CaseType }) {
  const isPaused = useRead('listPauses', {}).data?.items.some(
    (pause) => pause.scope === 'case-type' && pause.name === type,
  );
  if (isPaused)
    return <Action isMain label="Resume all cases" run={() => api.resumeCaseType({ type })} done="Its cases go on." />;
  return (
    <DialogAction label="Pause all cases" run={() => api.pauseCaseType({ type })} done="Its cases are paused.">
      <Text size="sm">All work on cases of this type waits until it is resumed, in new cases too.</Text>
    </DialogAction>
  );
}
