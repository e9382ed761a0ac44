import Type, { type Static } from 'typebox';
import { Nullable, Time, titled } from './common.js';

const Text = Type.String();
const Label = Nullable(Text);

const Table = Type.Object({
  hitPolicy: Type.String({ description: 'Such as FIRST or COLLECT SUM.' }),
  inputs: Type.Array(Type.Object({ label: Label, expression: Text })),
  outputs: Type.Array(Type.Object({ label: Label, name: Label })),
  rules: Type.Array(Type.Object({ id: Label, inputs: Type.Array(Text), outputs: Type.Array(Text), annotation: Label })),
});

export const DecisionView = titled('Decision', {
  id: Text,
  version: Type.Integer(),
  name: Label,
  versionTag: Label,
  deployedAt: Time,
  table: Nullable(Table),
  expression: Nullable(Type.String({ description: 'If its logic is a literal expression.' })),
});
export type DecisionView = Static<typeof DecisionView>;

export const DecisionWithFile = titled('DecisionWithFile', {
  ...DecisionView.properties,
  file: Type.Object({ name: Text, text: Text }),
});
export type DecisionWithFile = Static<typeof DecisionWithFile>;

export const EvaluationView = titled('DecisionEvaluation', {
  at: Time,
  elementId: Type.String({ description: 'The business rule task.' }),
  elementName: Label,
  decisionId: Text,
  decisionName: Label,
  decisionVersion: Type.Integer(),
  matchedRules: Nullable(
    Type.Array(Type.Integer(), { description: 'The rules that gave the result, counted from 1. Only for a table.' }),
  ),
});
export type EvaluationView = Static<typeof EvaluationView>;
