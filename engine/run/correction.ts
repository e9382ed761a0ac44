import type { Token } from '../state.js';
import { noticeChanges } from './conditions.js';
import type { Run } from './run.js';

/** An operator's values hold for the whole of the stretch from this token, whatever it writes, and for no later one. */
export function beginCorrection({ data, tokens }: Run, { id, correction }: Token): void {
  data.dossier.pinned = correction?.variables;
  if (!correction) return;
  tokens.update(id, { correction: undefined });
  data.edit({ variables: correction.variables });
}

/** Fields are removed last, since the steps may need them on the way. */
export function endCorrection(run: Run, { correction }: Token): void {
  if (!correction) return;
  run.data.edit({ variables: {}, removed: correction.removed });
  noticeChanges(run);
}
