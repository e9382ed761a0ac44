import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { CaseType, Operations } from 'caseline/client';
import { useState } from 'react';
import { api, briefly } from './api.js';

type Name = keyof Operations;
type Input<Of extends Name> = Operations[Of]['input'];
type Reply<Of extends Name> = Operations[Of]['reply'];
export type Paged = { [Of in Name]: Reply<Of> extends { items: unknown[] } ? Of : never }[Name];
export type Item<Of extends Paged> = Reply<Of> extends { items: (infer Each)[] } ? Each : never;

/** By default a read is repeated whenever its page hears of a change. */
export interface Pace {
  /** For what changes without any case changing. */
  everyMs?: number;
  /** It is not repeated for a change: it cannot change, or is costly. */
  isFixed?: boolean;
  /** Nothing of it is shown again after its page was left. */
  isForgotten?: boolean;
  enabled?: boolean;
}

export const often = { everyMs: 4000 };
export const once = { isFixed: true };

const paced = ({ everyMs, isFixed, isForgotten, enabled }: Pace) => ({
  refetchInterval: everyMs,
  gcTime: isForgotten ? 0 : 60_000,
  meta: { isFixed },
  enabled,
});

const call = (name: Name, input: object, signal: AbortSignal) =>
  (api[name] as (input: object, options: object) => Promise<unknown> & AsyncIterable<unknown>)(input, {
    ...briefly,
    signal,
  });

export function useRead<Of extends Name>(name: Of, input: Input<Of>, pace: Pace = {}): UseQueryResult<Reply<Of>> {
  return useQuery({
    queryKey: [name, input],
    queryFn: ({ signal }) => call(name, input, signal) as Promise<Reply<Of>>,
    ...paced(pace),
  });
}

/** Every page of a list that is known to be short. */
export function useAll<Of extends Paged>(name: Of, input: Input<Of>, pace: Pace = {}): UseQueryResult<Item<Of>[]> {
  async function queryFn({ signal }: { signal: AbortSignal }) {
    const items: Item<Of>[] = [];
    for await (const item of call(name, input, signal)) items.push(item as Item<Of>);
    return items;
  }
  return useQuery({ queryKey: [name, input, 'all'], queryFn, ...paced(pace) });
}

export interface Pages<Each> {
  query: UseQueryResult<{ items: Each[]; next: string | null; behind?: boolean }>;
  number: number;
  back?: () => void;
  forward?: () => void;
}

const pageSize = 25;

/** One page at a time, so that keeping it live costs the same however far someone has gone. */
export function usePages<Of extends Paged>(name: Of, filter: Input<Of>, pace: Pace = {}): Pages<Item<Of>> {
  const asked = JSON.stringify(filter);
  const [trail, setTrail] = useState({ asked, cursors: [] as string[] });
  const cursors = trail.asked === asked ? trail.cursors : [];
  const input = { limit: pageSize, ...filter, cursor: cursors.at(-1) };
  const query: Pages<Item<Of>>['query'] = useQuery({
    queryKey: [name, input],
    queryFn: ({ signal }) => call(name, input, signal) as Promise<{ items: Item<Of>[]; next: string | null }>,
    placeholderData: keepPreviousData,
    ...paced(pace),
  });
  const next = query.isPlaceholderData ? null : query.data?.next;
  return {
    query,
    number: cursors.length + 1,
    back: cursors.length > 0 ? () => setTrail({ asked, cursors: cursors.slice(0, -1) }) : undefined,
    forward: next ? () => setTrail({ asked, cursors: [...cursors, next] }) : undefined,
  };
}

export function useCaseTypes() {
  const query = useQuery({
    queryKey: ['caseTypes'],
    queryFn: async ({ signal }) => (await api.listCaseTypes({ limit: 1000 }, { ...briefly, signal })).items,
    staleTime: 30_000,
    meta: once,
  });
  const find = (type: string): CaseType | undefined => query.data?.find((each) => each.type === type);
  return {
    query,
    all: query.data ?? [],
    nameOf: (type: string): string => find(type)?.name ?? type,
    /** Only decides what is offered. The API decides what is allowed. */
    may: (right: string, type: string): boolean => find(type)?.rights.includes(right) ?? false,
  };
}
