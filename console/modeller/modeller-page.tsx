import './modeller.css';
import { Button, FileButton, Tabs } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ModelFile } from 'caseline/client';
import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { useSearchParams } from 'react-router';
import { api, briefly, queries } from '../data/api.js';
import { once, useRead } from '../data/reads.js';
import { marksOf } from '../diagram/marks.js';
import { Action, announce, complain } from '../parts/actions.js';
import { Failure, Notice } from '../parts/answer.js';
import { modelPath, To } from '../parts/links.js';
import { Tag } from '../parts/tag.js';
import { useMe } from '../session/session.js';
import { Page } from '../shell/page.js';
import { Canvas, type CanvasHandle } from './canvas.js';
import { Files } from './files.js';
import { Findings, findingMarks } from './findings.js';
import { keepWork, keptWork, mayDrop } from './kept-work.js';
import { StepThrough, useSimulation } from './step-through.js';
import { blankWork, download, isForm, isSchema, uploadsOf, type Work, workWith } from './work.js';

const checkAfterMs = 400;

export default function ModellerPage() {
  const me = useMe();
  const [work, setWork] = useState(() => keptWork(me) ?? blankWork());
  /** Counts the models that were opened. */
  const [opening, setOpening] = useState(0);
  const [failure, setFailure] = useState<Error>();
  const [deployed, setDeployed] = useState<string>();
  const [isKept, setKept] = useState(true);
  const [tab, setTab] = useState<string | null>('properties');
  const canvas = useRef<CanvasHandle>(null);
  const panel = useRef<HTMLDivElement>(null);
  const resetChooser = useRef<() => void>(null);

  useEffect(() => setKept(keepWork(me, work)), [me, work]);
  const [late] = useDebouncedValue(
    useMemo(() => ({ work, opening }), [work, opening]),
    checkAfterMs,
  );
  // Edits settle first. A model that was just opened counts at once, or the one before it would be tried.
  const settled = late.opening === opening ? late.work : work;
  const check = useQuery({
    queryKey: ['check', uploadsOf(settled)],
    queryFn: ({ signal }) => api.checkModels({ files: uploadsOf(settled) }, { ...briefly, signal }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const simulation = useSimulation(settled, tab === 'steps');
  const project = useRead('getProject', {}, once).data;

  const change = (changes: Partial<Work>) => setWork((before) => ({ ...before, ...changes, isChanged: true }));
  const latest = async (): Promise<Work> => ({ ...work, xml: (await canvas.current?.latestXml()) ?? work.xml });

  function open(next: Work): void {
    if (!mayDrop(work)) return;
    setWork(next);
    setOpening(opening + 1);
    setFailure(undefined);
    setDeployed(undefined);
    simulation.setSteps([]);
  }

  function take(files: ModelFile[]): void {
    const next = workWith(files, work);
    if (next.isChanged) setWork(next);
    else open(next);
  }

  /** The server decodes them, as it would for a deployment. */
  async function openFiles(chosen: File[]): Promise<void> {
    resetChooser.current?.();
    if (chosen.length === 0) return;
    const { files = [] } = await api.checkModels({
      files: chosen.map((file) => ({ name: file.name, content: file })),
      withText: true,
    });
    const unread = chosen.find(({ name }) => !files.some((file) => file.name === name));
    if (unread) throw new Error(`${unread.name} is not text in the encoding that it names. Save it as UTF-8.`);
    take(files);
  }

  useDeployedModel(take);

  async function deploy(): Promise<void> {
    const current = await latest();
    const { caseTypes, decisions } = await api.deploy({ files: uploadsOf(current) }).catch((error) => {
      if (error.code === 'MODEL_INVALID') setTab('findings');
      throw error;
    });
    setWork((now) => ({ ...now, isChanged: now.xml !== current.xml || now.resources !== current.resources }));
    setDeployed(caseTypes[0]?.type);
    const named = decisions.map(({ id, ...each }) => ({ type: `The decision ${id}`, ...each }));
    for (const { type, version, changed } of [...caseTypes, ...named])
      announce(`${type} ${changed ? 'is deployed as' : 'is unchanged in'} version ${version}.`);
    await queries.invalidateQueries({ queryKey: ['caseTypes'] });
  }

  const names = Object.keys(work.resources);
  const known = {
    taskTypes: project?.taskTypes ?? [],
    pools: project?.pools ?? [],
    forms: names.filter(isForm),
    schemas: names.filter(isSchema),
  };
  const walk = tab === 'steps' && simulation.standing?.walk;
  const { errors = [], warnings = [] } = check.data ?? {};

  return (
    <Page
      title="Modeller"
      subtitle={
        <>
          {work.name}
          {work.isChanged
            ? ', with changes that are not deployed'
            : deployed && (
                <>
                  {' '}
                  is deployed: <To path={`/cases/new?type=${encodeURIComponent(deployed)}`}>start a case</To>, or{' '}
                  <To path={modelPath(deployed)}>see the model</To>
                </>
              )}
        </>
      }
      actions={
        <>
          <Button size="xs" variant="default" onClick={() => open(blankWork())}>
            New
          </Button>
          <FileButton
            multiple
            accept=".bpmn,.xml,.dmn,.form,.json"
            resetRef={resetChooser}
            onChange={(files) => openFiles(files).catch(complain)}
            inputProps={{ 'aria-label': 'Files to open' }}
          >
            {(props) => (
              <Button size="xs" variant="default" {...props}>
                Open files…
              </Button>
            )}
          </FileButton>
          <Action
            label="Download"
            done={names.length > 0 ? 'Its forms and its schema are downloaded under Files.' : undefined}
            run={async () => download(work.name, (await latest()).xml)}
          />
          <Action label="Deploy" isMain run={deploy} />
        </>
      }
    >
      {failure && <Failure error={failure} />}
      {!isKept && (
        <Notice tone="warn">The browser has no room to keep this model. Deploy or download it before you leave.</Notice>
      )}
      <div className="modeller">
        {failure ? (
          <div />
        ) : (
          <Canvas
            key={opening}
            ref={canvas}
            xml={work.xml}
            panel={panel}
            known={known}
            marks={walk ? marksOf(walk) : findingMarks(check.data)}
            onChange={(xml) => change({ xml })}
            onFailure={setFailure}
          />
        )}
        <Tabs
          className="modeller-side"
          value={tab}
          onChange={setTab}
          keepMountedMode="display-none"
          styles={{ tab: { paddingInline: 8 } }}
        >
          <Tabs.List grow aria-label="Tools">
            <Tabs.Tab value="properties">Properties</Tabs.Tab>
            <Tabs.Tab value="findings">
              Findings{' '}
              {check.data && (
                <Tag tone={errors[0] ? 'bad' : warnings[0] ? 'warn' : 'good'}>{errors.length + warnings.length}</Tag>
              )}
            </Tabs.Tab>
            <Tabs.Tab value="files">Files</Tabs.Tab>
            <Tabs.Tab value="steps">Try it</Tabs.Tab>
          </Tabs.List>
          <Tabs.Panel value="properties">
            <div ref={panel} style={{ height: '100%' }} />
          </Tabs.Panel>
          <Tabs.Panel value="findings" p="sm">
            <Findings check={check} onShow={(elementId) => canvas.current?.show(elementId)} />
          </Tabs.Panel>
          <Tabs.Panel value="files" p="sm">
            <Files work={work} onChange={change} />
          </Tabs.Panel>
          <Tabs.Panel value="steps" p="sm">
            {tab === 'steps' && <StepThrough work={work} simulation={simulation} />}
          </Tabs.Panel>
        </Tabs>
      </div>
    </Page>
  );
}

/** Opens the model that the address names, once. After that the address means the work that is kept. */
function useDeployedModel(take: (files: ModelFile[]) => void): void {
  const [params, setParams] = useSearchParams();
  const [name, version] = [params.get('type'), Number(params.get('version')) || undefined];
  const arrived = useEffectEvent(({ files }: { files: ModelFile[] }) => {
    setParams({}, { replace: true });
    take(files);
  });
  useEffect(() => {
    if (name) api.getModelFiles({ type: name, version }, briefly).then(arrived, complain);
  }, [name, version]);
}
