import { useEffect, useState } from 'react';
import { CaseLink } from '../parts/links.js';
import type { Column } from '../parts/rows.js';
import { useMe } from '../session/session.js';

/** One case, or without it the whole system. */
export interface Scope {
  caseId?: string;
}

export const caseColumn = ({ caseId }: Scope, kind?: 'wide'): Column<{ caseId: string | null }> | false =>
  !caseId && { title: 'Case', kind, cell: (row) => row.caseId && <CaseLink id={row.caseId} /> };

/** A column of buttons, for those who may press them. */
export function useRepairs<Item>(cell: Column<Item>['cell']): Column<Item> | false {
  return useMe().rights.includes('repair') && { title: 'Repairs', kind: 'actions', cell };
}

const tickMs = 10_000;

/** The time so long ago, which moves on in steps, so that a read with it is repeated. */
export function useAgo(ms: number): string {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), tickMs);
    return () => clearInterval(timer);
  }, []);
  return new Date(now - ms).toISOString();
}
