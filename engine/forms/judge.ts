import type { StepContext } from '../contract.js';
import type { Violation } from '../dossier/schema.js';
import { defaultStart } from '../elements/process.js';
import type { Model } from '../model/model.js';
import { environmentOver } from '../run/at-start.js';
import type { Entry, Form, Guidance } from './form.js';

/** For a case that is started by its type. */
export const guidanceAtStart = ({ guidance, starts }: Model): Guidance | undefined =>
  guidance.get(defaultStart(starts)?.id ?? '');

export const judgeForm = (form: Form, entry: Entry, model: Model, context: StepContext): Violation[] =>
  form.judge(entry, environmentOver(model, {}, context));
