// An answer is one view, or a page of them.

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

const isPage = (answer: unknown): answer is { items: object[] } => isObject(answer) && Array.isArray(answer.items);

export const viewsIn = (answer: unknown): object[] => (isPage(answer) ? answer.items : [answer].filter(isObject));

export const withViews = (answer: unknown, views: object[]): unknown =>
  isPage(answer) ? { ...answer, items: views } : (views[0] ?? answer);

/** A view names its case by `caseId`, or is one. */
export function casesIn(answer: unknown): string[] {
  return viewsIn(answer).flatMap((view) => {
    const { id, caseId } = view as { id: string; caseId?: string | null };
    return ('businessKey' in view && caseId === undefined ? id : caseId) ?? [];
  });
}
