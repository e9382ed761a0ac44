import type { ReactNode } from 'react';

export type Tone = 'plain' | 'busy' | 'good' | 'warn' | 'bad';

export function Tag({ tone = 'plain', children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className="tag" data-tone={tone}>
      {children}
    </span>
  );
}

const statuses: Partial<Record<Tone, string[]>> = {
  busy: ['active', 'started', 'available', 'running', 'completing', 'awaiting', 'replaying', 'sent'],
  good: ['completed', 'done', 'reached', 'resolved', 'applied', 'replayed', 'healthy'],
  warn: ['retrying', 'unserved', 'throttled', 'paused', 'refused', 'warning', 'unmatched', 'expired'],
  bad: ['failed', 'fault', 'outage'],
};

export const toneOf = (status: string): Tone =>
  (Object.keys(statuses) as Tone[]).find((tone) => statuses[tone]?.includes(status)) ?? 'plain';

export const Status = ({ of }: { of: string }) => <Tag tone={toneOf(of)}>{of}</Tag>;
