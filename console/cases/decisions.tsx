import { Button, Code, Group, Stack, Table, Text, Title } from '@mantine/core';
import type { Case, Decision, DecisionEvaluation } from 'caseline/client';
import { useState } from 'react';
import { once, usePages, useRead } from '../data/reads.js';
import { Answer, Empty } from '../parts/answer.js';
import { Paged } from '../parts/rows.js';
import { Tag } from '../parts/tag.js';
import { dateOf } from '../parts/time.js';
import './decisions.css';

export function Decisions({ found }: { found: Case }) {
  const pages = usePages('listCaseDecisions', { id: found.id, limit: 10 });
  return (
    <Paged pages={pages}>
      {(items) =>
        items.length === 0 ? (
          <Empty>The case has evaluated no decision.</Empty>
        ) : (
          <Stack gap="xl">
            {items.map((each, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a history only grows at its end.
              <Evaluation key={`${pages.number} ${index}`} caseId={found.id} of={each} />
            ))}
          </Stack>
        )
      }
    </Paged>
  );
}

function Evaluation({ caseId, of }: { caseId: string; of: DecisionEvaluation }) {
  const { decisionId, decisionVersion, matchedRules } = of;
  const name = of.decisionName ?? decisionId;
  const decision = useRead('getCaseDecision', { id: caseId, decisionId, version: decisionVersion }, once);
  return (
    <Stack gap="xs" role="group" aria-label={name}>
      <div>
        <Group gap="xs">
          <Title order={3} fz="sm" className="prose">
            {name}
          </Title>
          {matchedRules?.length === 0 && <Tag tone="warn">no rule matched</Tag>}
        </Group>
        <Text size="xs" c="dimmed" className="prose">
          Version {decisionVersion}, at {of.elementName ?? of.elementId}, {dateOf(of.at)}
          {decision.data?.table && `. Hit policy: ${decision.data.table.hitPolicy.toLowerCase()}`}
        </Text>
      </div>
      <Answer to={decision}>
        {({ table, expression }) =>
          table ? (
            <Rules table={table} matched={new Set(matchedRules)} />
          ) : (
            expression && (
              <Code block className="prose">
                {expression}
              </Code>
            )
          )
        }
      </Answer>
    </Stack>
  );
}

/** A longer table begins with only the rules that matched. */
const longestOpen = 20;

function Rules({ table, matched }: { table: NonNullable<Decision['table']>; matched: ReadonlySet<number> }) {
  const { inputs, outputs, rules } = table;
  const isLong = rules.length > longestOpen;
  const [showsAll, setShowsAll] = useState(!isLong);
  const hasNotes = rules.some(({ annotation }) => annotation);
  const shown = rules
    .map((rule, index) => ({ ...rule, number: index + 1 }))
    .filter(({ number }) => showsAll || matched.has(number));
  const columns = [
    ...inputs.map(({ label, expression }, index) => ({ word: index > 0 ? 'and' : 'when', label, code: expression })),
    ...outputs.map(({ label, name }, index) => ({ word: index > 0 ? 'and' : 'then', label, code: name })),
  ].map((column, position) => ({ ...column, position, className: position === inputs.length ? 'then' : undefined }));
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls, also by the keyboard. */}
      <div className="rules" tabIndex={0}>
        <Table verticalSpacing={6} horizontalSpacing={8} withTableBorder>
          <Table.Thead>
            <Table.Tr>
              <Table.Th className="rule">Rule</Table.Th>
              {columns.map(({ position, className, word, label, code }) => (
                <Table.Th key={position} className={className}>
                  <small>{word}</small>
                  {label ?? code}
                  {label && code !== label && <small>{code}</small>}
                </Table.Th>
              ))}
              {hasNotes && <Table.Th className="then">Note</Table.Th>}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {shown.map(({ number, annotation, ...rule }) => {
              const cells = [...rule.inputs.map((text) => text || '-'), ...rule.outputs];
              return (
                <Table.Tr key={number} data-tone={matched.has(number) ? 'good' : undefined}>
                  <Table.Th scope="row" className="rule">
                    {number} {matched.has(number) && <b>matched</b>}
                  </Table.Th>
                  {columns.map(({ position, className }) => (
                    <Table.Td key={position} className={className} ff="monospace" fz="xs">
                      {cells[position]}
                    </Table.Td>
                  ))}
                  {hasNotes && <Table.Td className="then">{annotation}</Table.Td>}
                </Table.Tr>
              );
            })}
          </Table.Tbody>
        </Table>
      </div>
      {isLong && (
        <Group>
          <Button size="xs" variant="default" onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? 'Show only what matched' : `Show all ${rules.length} rules`}
          </Button>
        </Group>
      )}
    </>
  );
}
