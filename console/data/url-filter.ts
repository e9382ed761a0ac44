import { useSearchParams } from 'react-router';

export type Filter = Record<string, string | number | boolean | string[] | undefined>;

/** What an address or a dashboard gives is for the API to judge. Its refusal is shown in place of the list. */
export const asQuery = (filter: Filter): Record<never, never> => filter;

export const searchOf = (filter: Filter): string =>
  `${new URLSearchParams(Object.entries(filter).flatMap(([name, value]) => [value ?? []].flat().map((each) => [name, `${each}`])))}`;

/** A list's filter lives in the address, in the API's own words. So it can be bookmarked, shared and gone back to. */
export function useUrlFilter() {
  const [params, setParams] = useSearchParams();
  const filter: Filter = Object.fromEntries(
    [...params.keys()].map((name) => [
      name,
      params.getAll(name).length > 1 ? params.getAll(name) : (params.get(name) as string),
    ]),
  );
  /** Null or empty text takes a field out. */
  function change(changes: Record<string, string | null>, { replace = false } = {}): void {
    const next = new URLSearchParams(params);
    for (const [name, value] of Object.entries(changes)) {
      if (value) next.set(name, value);
      else next.delete(name);
    }
    setParams(next, { replace });
  }
  return { filter, params, change };
}

export type UrlFilter = ReturnType<typeof useUrlFilter>;
