import { EXPRESSION_LIMIT_MS, TimeBudget } from '../expressions/time-budget.js';
import type { Variables } from '../json.js';
import type { Model } from '../model/model.js';
import type { Violation } from './schema.js';

/** What `fields` would change of that which the dossier's schema marks as `readOnly`. */
export const readOnlyChanges = ({ dossierSchema }: Model, before: Variables, fields: Variables): Violation[] =>
  dossierSchema?.readOnlyChanges(before, { ...before, ...fields }, new TimeBudget(EXPRESSION_LIMIT_MS)) ?? [];
