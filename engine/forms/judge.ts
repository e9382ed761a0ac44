import type { StepContext } from '../contract.js';
import type { Violation } from '../dossier/schema.js';
import { defaultStart } from '../elements/process.js';
import type { Variables } from '../json.js';
import type { Model } from '../model/model.js';
import { environmentOver } from '../run/environment-over.js';
import type { Entry, Form, Guidance } from './form.js';

/** For a case that is started by its type. */
export const guidanceAtStart = ({ guidance, starts }: Model): Guidance | undefined =>
  guidance.get(defaultStart(starts)?.id ?? '');

export function judgeForm(
  form: Form,
  { seen, given }: Pick<Entry, 'seen' | 'given'>,
  model: Model,
  context: StepContext,
): Violation[] {
  // One environment lends its time budget to all the others, so that a long list cannot multiply it.
  const shared = environmentOver(model, {}, context);
  const over = (variables: Variables) =>
    Object.create(shared, {
      variable: { value: (name: string) => (Object.hasOwn(variables, name) ? variables[name] : undefined) },
      variables: { value: () => variables },
    });
  return form.judge({ seen, given, environmentOver: over });
}
