import { Anchor } from '@mantine/core';
import type { CaseSummary } from 'caseline/client';
import type { ReactNode } from 'react';
import { Link } from 'react-router';

export const To = ({ path, children }: { path: string; children: ReactNode }) => (
  <Anchor component={Link} to={path}>
    {children}
  </Anchor>
);

/** An id begins with the time, so it is its end that tells it from others. */
const shortId = (id: string): string => id.slice(-8);

export const titleOf = ({ id, businessKey, metadata }: Pick<CaseSummary, 'id' | 'businessKey' | 'metadata'>): string =>
  metadata.title ?? businessKey ?? `Case ${shortId(id)}`;

export const CaseLink = ({ id }: { id: string }) => <To path={`/cases/${id}`}>Case {shortId(id)}</To>;

export const modelPath = (type: string): string => `/models/${encodeURIComponent(type)}`;

export const nameOf = ({ name, elementId }: { name?: string | null; elementId: string }): string => name ?? elementId;

export interface Section {
  path: string;
  label: ReactNode;
  isHere: boolean;
}

/** Tabs that are addresses. */
export function Sections({ label, of }: { label: string; of: Section[] }) {
  return (
    <nav className="sections" aria-label={label}>
      {of.map(({ path, label, isHere }) => (
        <Link key={path} to={path} aria-current={isHere ? 'page' : undefined}>
          {label}
        </Link>
      ))}
    </nav>
  );
}
