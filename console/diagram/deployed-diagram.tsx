import './marks.css';
import { Group } from '@mantine/core';
import { type ComponentProps, lazy } from 'react';
import { once, useRead } from '../data/reads.js';
import { Answer } from '../parts/answer.js';
import { Boundary } from '../parts/boundary.js';

const Diagram = lazy(() => import('./diagram.js'));

export function DeployedDiagram({
  version,
  ...props
}: Omit<ComponentProps<typeof Diagram>, 'xml'> & { version: number }) {
  const model = useRead('getModelFiles', { type: props.type, version }, once);
  return (
    <Answer to={model}>
      {({ files }) => (
        <Boundary>
          <Diagram key={`${version} ${props.type}`} xml={files[0]?.text ?? ''} {...props} />
        </Boundary>
      )}
    </Answer>
  );
}

/** By the name of a look. */
export function Legend({ of }: { of: Record<string, string> }) {
  return Object.entries(of).map(([look, label]) => (
    <Group key={look} gap={5} fz="xs" c="dimmed">
      <span className={`swatch is-${look}`} />
      {label}
    </Group>
  ));
}
