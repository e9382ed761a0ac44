import { Button, Group, NativeSelect, TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { Search, X } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { useCaseTypes } from '../data/reads.js';
import type { UrlFilter } from '../data/url-filter.js';

export interface Choice {
  name: string;
  label: string;
  /** The first is the default, and has no value. */
  options: [value: string, label: string][];
}

/** The controls for a list. What the address has besides, as from a dashboard, is shown so that it can be taken out. */
export function FilterBar({ url: { params, change }, choices }: { url: UrlFilter; choices: Choice[] }) {
  const types = useCaseTypes().all.map(({ type, name }): [string, string] => [type, name ?? type]);
  const all: Choice[] = [{ name: 'type', label: 'Case type', options: [['', 'All case types'], ...types] }, ...choices];
  const isOffered = (name: string) =>
    params.getAll(name).length === 1 &&
    all.some((choice) => choice.name === name && choice.options.some(([value]) => value === params.get(name)));
  const others = [...new Set(params.keys())].filter((name) => name !== 'search' && name !== 'view' && !isOffered(name));

  const box = useRef<HTMLInputElement>(null);
  const search = params.get('search') ?? '';
  const searchFor = useDebouncedCallback((words: string) => change({ search: words.trim() }, { replace: true }), 250);
  useEffect(() => {
    if (box.current && box.current !== document.activeElement) box.current.value = search;
  }, [search]);

  return (
    <Group gap="xs" component="search">
      <TextInput
        ref={box}
        type="search"
        aria-label="Search"
        placeholder="Search titles, keys and labels"
        maxLength={200}
        leftSection={<Search size={15} />}
        flex="3 1 220px"
        onChange={({ target }) => searchFor(target.value)}
      />
      {all.map(({ name, label, options }) => (
        <NativeSelect
          key={name}
          aria-label={label}
          flex="1 1 140px"
          value={params.get(name) ?? ''}
          data={options.map(([value, label]) => ({ value, label }))}
          onChange={({ target }) => change({ [name]: target.value })}
        />
      ))}
      {others.map((name) => (
        <Button
          key={name}
          variant="light"
          size="xs"
          rightSection={<X size={13} aria-label="Remove" />}
          onClick={() => change({ [name]: null })}
        >
          {name}: {params.getAll(name).join(', ')}
        </Button>
      ))}
    </Group>
  );
}
