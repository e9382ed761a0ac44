import {
  describeViolations,
  type Guidance,
  guidanceAtStart,
  judgeForm,
  type Model,
  type StepContext,
  type Variables,
  variablesOf,
} from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { Refusal } from '../refusal.js';
import type { TaskRow } from '../tasks/task-rows.js';

export function checkTaskForm(file: CaseFile, task: TaskRow, given: Variables): void {
  const model = file.modelAt(task.modelKey);
  const guidance = model.guidance.get(task.elementId);
  if (guidance?.form) check(guidance, { seen: variablesOf(file.state, task.tokenId), given }, model, file.stepContext);
}

export const checkStartForm = (model: Model, given: Variables, context: StepContext): void =>
  check(guidanceAtStart(model), { seen: {}, given }, model, context);

function check(
  guidance: Guidance | undefined,
  entry: { seen: Variables; given: Variables },
  model: Model,
  context: StepContext,
): void {
  const violations = guidance?.form ? judgeForm(guidance.form, entry, model, context) : [];
  if (violations.length === 0) return;
  throw new Refusal(
    'FORM_INVALID',
    `The data does not fit the form: ${describeViolations(violations)}.`,
    'Correct those fields.',
    { violations },
  );
}
