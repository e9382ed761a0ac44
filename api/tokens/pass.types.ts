import type { Refusal } from '../../store/refusal.js';
import type { Caller } from '../../store/rights/callers.js';

/**
 * Which tenant a token leads to. Who holds an API key is for that tenant's store to say, and a refusal is for its audit
 * log to record.
 */
export type Pass = { namespace: string } & ({ caller: Caller } | { key: string } | { refusal: Refusal });
