import Type, { type Static } from 'typebox';
import { Dossier, Nullable, Time, titled } from './common.js';

export const CaseTypeView = titled('CaseType', {
  type: Type.String(),
  version: Type.Integer(),
  name: Nullable(Type.String()),
  deployedAt: Time,
  rights: Type.Array(Type.String(), { description: 'What the caller may do with every case of the type.' }),
});
export type CaseTypeView = Static<typeof CaseTypeView>;

export const CaseTypeWithSchema = Type.Object({
  ...CaseTypeView.properties,
  dossierSchema: Nullable(Dossier),
});
export type CaseTypeWithSchema = Static<typeof CaseTypeWithSchema>;

export const StartTimerView = titled('StartTimer', {
  type: Type.String(),
  elementId: Type.String(),
  dueAt: Nullable(Time),
  failure: Nullable(Type.Object({ code: Type.String(), message: Type.String(), fix: Type.String() })),
  failedAt: Nullable(Time),
});
export type StartTimerView = Static<typeof StartTimerView>;
