import {
  formFromSchema,
  type Guidance,
  guidanceAtStart,
  type Model,
  ONE_OFF_ID,
  type ReadOnlyFields,
} from '../../engine/index.js';
import { keyOf, versionOf } from '../models/keys.js';
import { taskNotFound } from '../refusal.js';
import type { Access } from '../rights/access.js';
import { isTrusted } from '../rights/applications.js';
import type { FormView } from '../shapes/models.js';
import type { Store } from '../store.js';
import type { TaskRow } from '../tasks/task-rows.js';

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
