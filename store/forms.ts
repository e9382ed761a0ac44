import {
  describeViolations,
  formFromSchema,
  type Guidance,
  guidanceAtStart,
  judgeForm,
  type Model,
  ONE_OFF_ID,
  type ReadOnlyFields,
  type StepContext,
  type Variables,
  variablesOf,
} from '../engine/index.js';
import type { CaseFile } from './cases/case-file.js';
import { keyOf, versionOf } from './models.js';
import { Refusal, taskNotFound } from './refusal.js';
import type { Access } from './rights/access.js';
import { isTrusted } from './rights/applications.js';
import type { Store } from './store.js';
import type { TaskRow } from './tasks/task-rows.js';
import type { FormView } from './views/model-shapes.js';

export function formViewOf(
  model: Model | undefined,
  guidance: Guidance | undefined,
  readOnlyFields: ReadOnlyFields,
): FormView {
  const { form, instructions = null } = guidance ?? {};
  const schema = model?.dossierSchema?.json;
  const about = { instructions, hasSchema: schema !== undefined };
  if (form) return { source: form.source, form: form.json, ...about };
  return schema
    ? { source: 'schema', form: formFromSchema(schema, readOnlyFields), ...about }
    : { source: 'none', form: null, ...about };
}

export const startFormOf = (model: Model): FormView => formViewOf(model, guidanceAtStart(model), 'left out');

export async function readTaskForm({ db, models }: Store, access: Access, taskId: string): Promise<FormView> {
  const [task] = await db.query<Pick<TaskRow, 'elementId' | 'modelKey'> & { type: string; version: number }>(
    `select element_id as "elementId", model_key as "modelKey", type, version
     from caseline.tasks join caseline.cases on cases.id = case_id where tasks.id = $1`,
    [taskId],
  );
  if (!task) throw taskNotFound(taskId);
  const model = await models.of(db, versionOf(task.modelKey ?? keyOf(task)));
  // A called process has no dossier, and nobody has said that a one-off task is about its fields.
  const described = task.modelKey || task.elementId === ONE_OFF_ID ? undefined : model;
  return formViewOf(described, model.guidance.get(task.elementId), isTrusted(access, task.type) ? 'open' : 'locked');
}

export function checkTaskForm({ models, state, stepContext }: CaseFile, task: TaskRow, given: Variables): void {
  const model = task.modelKey ? models.catalog.get(task.modelKey) : models.model;
  const guidance = model.guidance.get(task.elementId);
  if (guidance?.form) check(guidance, { seen: variablesOf(state, task.tokenId), given }, model, stepContext);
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
