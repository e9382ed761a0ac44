import { Button, Stack } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { Check } from 'caseline/client';
import type { Mark } from '../diagram/marks.js';
import { Answer, Empty, Notice } from '../parts/answer.js';

const findingsIn = ({ errors, warnings }: Check) => [
  ...errors.map((finding) => ({ ...finding, tone: 'bad' as const })),
  ...warnings.map((finding) => ({ ...finding, tone: 'warn' as const })),
];

/** One for each element, as bad as its worst finding. */
export function findingMarks(check: Check | undefined): Mark[] {
  const findings = check ? findingsIn(check) : [];
  return [...new Set(findings.flatMap(({ elementId }) => elementId ?? []))].map((elementId) => {
    const own = findings.filter((finding) => finding.elementId === elementId);
    const tone = own[0]?.tone ?? 'warn';
    const title = own.map(({ message, fix }) => `${message} ${fix}`).join('\n');
    return {
      elementId,
      look: tone === 'bad' ? 'stuck' : 'warned',
      badge: { text: tone === 'bad' ? 'error' : 'warning', tone, title },
    };
  });
}

export function Findings({ check, onShow }: { check: UseQueryResult<Check>; onShow(elementId: string): void }) {
  return (
    <Answer to={check}>
      {(found) => (
        <Stack gap="xs">
          {findingsIn(found).length === 0 && <Empty>Nothing is wrong with this model.</Empty>}
          {findingsIn(found).map(({ file, elementId, message, fix, tone }) => (
            <Notice
              key={`${file} ${elementId} ${message}`}
              tone={tone}
              action={
                elementId && (
                  <Button size="compact-xs" variant="default" onClick={() => onShow(elementId)}>
                    Show
                  </Button>
                )
              }
            >
              <b>
                {elementId ? '' : `${file}: `}
                {message}
              </b>{' '}
              {fix}
            </Notice>
          ))}
        </Stack>
      )}
    </Answer>
  );
}
