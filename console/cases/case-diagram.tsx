import { Button, Group, Stack } from '@mantine/core';
import type { Case, Walk } from 'caseline/client';
import { useState } from 'react';
import { useCaseTypes, useRead } from '../data/reads.js';
import { DeployedDiagram, Legend } from '../diagram/deployed-diagram.js';
import { marksOf } from '../diagram/marks.js';
import { Answer } from '../parts/answer.js';

/** A called process opens in the place of its caller, by a click on its call activity or by its button. */
export function CaseDiagram({ found }: { found: Case }) {
  const types = useCaseTypes();
  const path = useRead('getPath', { id: found.id });
  const [index, setIndex] = useState(0);
  return (
    <Answer to={path}>
      {({ processes }) => {
        const walk = (processes[index] ?? processes[0]) as Walk;
        const open = (elementId: string) =>
          setIndex(walk.elements.find((each) => each.elementId === elementId)?.called ?? index);
        return (
          <Stack gap="xs">
            {processes.length > 1 && (
              <Group gap={6} role="group" aria-label="Processes">
                {processes.map(({ type, version, stuck }, each) => (
                  <Button
                    key={`${version} ${type}`}
                    size="xs"
                    variant={each === index ? 'filled' : 'default'}
                    aria-pressed={each === index}
                    onClick={() => setIndex(each)}
                  >
                    {types.nameOf(type)}
                    {stuck.length > 0 && ' (stuck)'}
                  </Button>
                ))}
              </Group>
            )}
            <DeployedDiagram type={walk.type} version={walk.version} marks={marksOf(walk, processes)} onSelect={open}>
              <Legend of={{ passed: 'Passed', active: 'Waits here', stuck: 'Stuck' }} />
            </DeployedDiagram>
          </Stack>
        );
      }}
    </Answer>
  );
}
