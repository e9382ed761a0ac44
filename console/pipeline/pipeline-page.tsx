import { Group } from '@mantine/core';
import type { Status as Report } from 'caseline/client';
import { api } from '../data/api.js';
import { often, useRead } from '../data/reads.js';
import { ModelList } from '../models/model-pages.js';
import { Action } from '../parts/actions.js';
import { Answer, Failure, Notice } from '../parts/answer.js';
import { To } from '../parts/links.js';
import { Panel } from '../parts/panel.js';
import { Status, Tag, toneOf } from '../parts/tag.js';
import { When } from '../parts/time.js';
import { counted } from '../parts/words.js';
import { useMe } from '../session/session.js';
import { Page } from '../shell/page.js';
import { Drawing } from './drawing.js';

export function PipelinePage() {
  const status = useRead('getStatus', {}, { everyMs: 2000, isFixed: true });
  const report = status.data;
  return (
    <Page
      title="Pipeline"
      subtitle={
        report && (
          <Group gap="xs" mt={2}>
            <Status of={report.verdict} />
            Namespace {report.namespace}
          </Group>
        )
      }
      live="lists"
    >
      {report && status.error && <Failure error={status.error} />}
      <Answer to={status}>
        {(report) => (
          <>
            {report.findings.map(({ code, severity, summary, detail, fix }) => (
              <Notice key={code + summary + detail} tone={toneOf(severity)}>
                <b>{summary}</b> <span className="prose">{detail}</span> {fix}
              </Notice>
            ))}
            <Pauses />
            <Drawing report={report} at={status.dataUpdatedAt} />
            {report.waiting && <Waiting counts={report.waiting} />}
          </>
        )}
      </Answer>
      <Panel title="Models">
        <ModelList />
      </Panel>
    </Page>
  );
}

function Waiting({ counts }: { counts: NonNullable<Report['waiting']> }) {
  const kinds = [
    ['incidents', 'Incidents', counts.incidents],
    ['dead-letters', 'Dead letters', counts.deadLetters],
    ['unserved', 'Unserved tasks', counts.unservedTasks],
    ['timers', 'Overdue timers', counts.overdueTimers],
  ] as const;
  return (
    <Panel title="Waiting for an operator">
      <Group gap="lg">
        {kinds.map(([path, label, count]) => (
          <Group key={path} gap={6}>
            <Tag tone={count > 0 ? 'bad' : 'good'}>
              {counted(count)}
              {count >= 10_000 && '+'}
            </Tag>
            <To path={`/maintenance/${path}`}>{label}</To>
          </Group>
        ))}
      </Group>
    </Panel>
  );
}

function Pauses() {
  const mayResume = useMe().rights.includes('repair');
  return useRead('listPauses', {}, often).data?.items.map(({ id, scope, name, pausedBy, pausedAt }) => {
    const resume = () =>
      scope === 'case-type' ? api.resumeCaseType({ type: name }) : api.resumeTaskType({ taskType: name });
    return (
      <Notice key={id} tone="warn" action={mayResume && <Action label="Resume" run={resume} />}>
        {pausedBy} paused the {scope.replace('-', ' ')} “{name}” <When at={pausedAt} />.
      </Notice>
    );
  });
}
