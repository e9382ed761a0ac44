import { Button, Checkbox, Group, Stack, Table, Text, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Pages } from '../data/reads.js';
import { Answer, Empty, Notice } from './answer.js';

export interface Column<Item> {
  title: string;
  cell(item: Item): ReactNode;
  /** `wide` is left out on a phone. `actions` has no visible heading. */
  kind?: 'wide' | 'actions';
}

export interface Selection<Item> {
  /** By key. It keeps what was chosen on other pages. */
  chosen: ReadonlyMap<string, Item>;
  onChange(chosen: Map<string, Item>): void;
  labelOf(item: Item): string;
}

interface Props<Item> {
  columns: (Column<Item> | false | undefined)[];
  keyOf(item: Item, index: number): string;
  empty: string;
  selection?: Selection<Item>;
}

export function Rows<Item>({ items, keyOf, empty, selection, ...props }: Props<NoInfer<Item>> & { items: Item[] }) {
  if (items.length === 0) return <Empty>{empty}</Empty>;
  const columns = props.columns.filter((column) => !!column);
  const keyed = items.map((item, index): [string, Item] => [keyOf(item, index), item]);
  const widthOf = ({ kind }: Column<Item>) => (kind === 'wide' ? 'sm' : undefined);

  function box(rows: [string, Item][], label: string) {
    const { chosen, onChange } = selection as Selection<Item>;
    const count = rows.filter(([key]) => chosen.has(key)).length;
    const isAll = count === rows.length;
    const toggled = () =>
      isAll ? [...chosen].filter(([key]) => !rows.some(([other]) => other === key)) : [...chosen, ...rows];
    return (
      <Checkbox
        size="xs"
        aria-label={label}
        checked={isAll}
        indeterminate={count > 0 && !isAll}
        onChange={() => onChange(new Map(toggled()))}
      />
    );
  }

  return (
    <Table
      verticalSpacing={7}
      horizontalSpacing={6}
      highlightOnHover
      className={columns.some(({ kind }) => kind === 'actions') ? 'with-actions' : undefined}
    >
      <Table.Thead>
        <Table.Tr>
          {selection && <Table.Td w={28}>{box(keyed, 'Select all on this page')}</Table.Td>}
          {columns.map((column) => (
            <Table.Th key={column.title} visibleFrom={widthOf(column)} c="dimmed" fz="xs">
              {column.kind === 'actions' ? <VisuallyHidden>{column.title}</VisuallyHidden> : column.title}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {keyed.map(([key, item]) => (
          <Table.Tr key={key}>
            {selection && <Table.Td>{box([[key, item]], `Select ${selection.labelOf(item)}`)}</Table.Td>}
            {columns.map((column) => (
              <Table.Td
                key={column.title}
                visibleFrom={widthOf(column)}
                miw={column.kind === 'actions' ? undefined : 76}
              >
                {column.kind === 'actions' ? (
                  <Group gap={6} justify="flex-end">
                    {column.cell(item)}
                  </Group>
                ) : (
                  column.cell(item)
                )}
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

export function PagedRows<Item>({ pages, ...props }: Props<NoInfer<Item>> & { pages: Pages<Item> }) {
  return <Paged pages={pages}>{(items) => <Rows items={items} {...props} />}</Paged>;
}

export function Paged<Item>({
  pages: { query, number, back, forward },
  children,
}: {
  pages: Pages<Item>;
  children(items: Item[]): ReactNode;
}) {
  return (
    <Answer to={query}>
      {({ items, next, behind }) => (
        <Stack gap="xs" aria-busy={query.isPlaceholderData}>
          {behind && <Notice tone="warn">The lists are behind, and may not show the latest changes yet.</Notice>}
          {children(items)}
          {(back || next) && (
            <Group justify="flex-end" gap="xs">
              <Text size="sm" c="dimmed">
                Page {number}
              </Text>
              <Button size="xs" variant="default" disabled={!back} onClick={back}>
                Previous
              </Button>
              <Button size="xs" variant="default" disabled={!next} onClick={forward}>
                Next
              </Button>
            </Group>
          )}
        </Stack>
      )}
    </Answer>
  );
}

/** A cell's main text, with a fainter line below it. */
export function Lines({ children, below }: { children: ReactNode; below: ReactNode }) {
  return (
    <>
      <div>{children}</div>
      <Text component="div" size="xs" c="dimmed" lineClamp={5}>
        {below}
      </Text>
    </>
  );
}
