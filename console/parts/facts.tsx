import { Button, Code, Text } from '@mantine/core';
import type { Json } from 'caseline/client';
import { Fragment, type ReactNode, useState } from 'react';
import { isObject } from '../data/json.js';
import { counted } from './words.js';

/** Names with their values. One with no value is left out. */
export function Facts({ of }: { of: [name: string, value: ReactNode][] }) {
  return (
    <dl className="facts">
      {of.map(([name, value], index) =>
        value === null || value === undefined || value === false || value === '' ? null : (
          // biome-ignore lint/suspicious/noArrayIndexKey: names are users' text, and may repeat.
          <Fragment key={index}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ),
      )}
    </dl>
  );
}

const fieldsAtOnce = 50;
const deepestLevel = 3;

/** Any JSON, for people. A schema gives its fields their titles and their order. */
export function Data({ value, schema, depth = 0 }: { value: Json; schema?: Json; depth?: number }) {
  const [shown, setShown] = useState(fieldsAtOnce);
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (typeof value === 'number' || (typeof value === 'string' && value !== '')) return value;
  if (value === null || Object.keys(value).length === 0)
    return (
      <Text span inherit c="dimmed">
        Empty
      </Text>
    );
  if (depth > deepestLevel) return <Code>{JSON.stringify(value)}</Code>;

  const known = isObject(schema) && isObject(schema.properties) ? schema.properties : {};
  const names = [
    ...new Set([...Object.keys(known).filter((name) => Object.hasOwn(value as object, name)), ...Object.keys(value)]),
  ];
  const facts = names.slice(0, shown).map((name): [string, ReactNode] => {
    const own = Array.isArray(value) ? (isObject(schema) ? schema.items : undefined) : known[name];
    const title = Array.isArray(value)
      ? `${Number(name) + 1}`
      : isObject(own) && typeof own.title === 'string'
        ? own.title
        : name;
    return [
      title,
      <Data key={name} value={(value as Record<string, Json>)[name] as Json} schema={own} depth={depth + 1} />,
    ];
  });
  return (
    <>
      <Facts of={facts} />
      {names.length > shown && (
        <Button variant="subtle" size="compact-xs" onClick={() => setShown(shown * 4)}>
          Show more of {counted(names.length)}
        </Button>
      )}
    </>
  );
}

/** Text that must stay as it is, such as a stack. */
export function Verbatim({ children }: { children: string }) {
  return (
    <Code block tabIndex={0} mah={200} className="prose" style={{ whiteSpace: 'pre-wrap' }}>
      {children}
    </Code>
  );
}
