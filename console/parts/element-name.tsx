import { useQuery } from '@tanstack/react-query';
import { api, briefly, queries } from '../data/api.js';
import { elementsOf, nameIn } from '../data/bpmn.js';
import { once } from '../data/reads.js';
import { useMe } from '../session/session.js';

/** An element of a case, or without one, of the latest version of a case type. */
interface Place {
  elementId: string | null;
  caseId?: string;
  type?: string;
}

const keptMs = 60_000;

/** What the diagram calls an element. Its id stands in until the model is read, and where there is no name to be had. */
export function useElementName({ elementId, caseId, type }: Place): string | null {
  const mayInspect = useMe().rights.includes('inspect');
  const { data } = useQuery({
    queryKey: ['elementName', elementId, caseId, type],
    queryFn: () => readName({ elementId, caseId, type }),
    enabled: mayInspect && !!elementId && !!(caseId ?? type),
    staleTime: keptMs,
    meta: once,
  });
  return data ?? elementId;
}

export const ElementName = (place: Place) => useElementName(place);

async function readName({ elementId, caseId, type = '' }: Place): Promise<string | null> {
  const homes = caseId ? await processesOf(caseId, elementId ?? '') : [{ type, version: undefined }];
  for (const home of homes) {
    const names = await namesIn(home.type, home.version);
    if (names.has(elementId)) return names.get(elementId) ?? null;
  }
  return null;
}

/** A called process may use the same id as its caller. So those come first in which the case stands at it. */
async function processesOf(id: string, elementId: string) {
  const { processes } = await api.getPath({ id }, briefly);
  const standing = processes.filter(
    ({ stuck, elements }) =>
      stuck.includes(elementId) || elements.some((each) => each.elementId === elementId && each.active > 0),
  );
  return [...standing, ...processes];
}

const namesIn = (type: string, version: number | undefined) =>
  queries.fetchQuery({
    queryKey: ['elementNames', type, version],
    async queryFn() {
      const { files } = await api.getModelFiles({ type, version }, briefly);
      return new Map(elementsOf(files[0]?.text ?? '', type).map((node) => [node.getAttribute('id'), nameIn(node)]));
    },
    staleTime: keptMs,
    meta: once,
  });
