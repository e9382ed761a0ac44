import type { FastifyRequest } from 'fastify';

// An answer is one view, a page of them, or a bare dossier.

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

const isPage = (answer: unknown): answer is { items: object[] } => isObject(answer) && Array.isArray(answer.items);

/** A dossier may have any field, and must never be taken for a view. It is JSON, so unlike a case it has no `Date`. */
function isDossier({ routeOptions: { schema } }: FastifyRequest, answer: unknown): boolean {
  const declared = Object.values(schema?.response ?? {}).flatMap((each) => each.anyOf ?? each);
  const isFreeForm = (each: { properties?: object; additionalProperties?: boolean }) =>
    each.additionalProperties === true && Object.keys(each.properties ?? {}).length === 0;
  return declared.some(isFreeForm) && !(isObject(answer) && answer.createdAt instanceof Date);
}

export function viewsIn(request: FastifyRequest, answer: unknown): object[] {
  if (!isObject(answer) || isDossier(request, answer)) return [];
  return isPage(answer) ? answer.items : [answer];
}

export function withViews(answer: unknown, views: object[]): unknown {
  if (views.length === 0) return answer;
  return isPage(answer) ? { ...answer, items: views } : views[0];
}

/** A view names its case by `caseId`, or is one. */
export function casesIn(request: FastifyRequest, answer: unknown): string[] {
  return viewsIn(request, answer).flatMap((view) => {
    const { id, caseId } = view as { id: string; caseId?: string | null };
    return ('businessKey' in view && caseId === undefined ? id : caseId) ?? [];
  });
}
