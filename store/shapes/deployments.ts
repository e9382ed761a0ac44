import Type, { type Static } from 'typebox';
import { Id, Nullable, titled } from './common.js';

export const FindingView = titled('Finding', {
  file: Type.String(),
  elementId: Nullable(Type.String()),
  code: Type.String(),
  message: Type.String(),
  fix: Type.String(),
});

export const DeploymentView = titled('Deployment', {
  id: Id,
  changed: Type.Boolean(),
  caseTypes: Type.Array(
    Type.Object({
      type: Type.String(),
      version: Type.Integer(),
      name: Nullable(Type.String()),
      changed: Type.Boolean(),
    }),
  ),
  decisions: Type.Array(
    Type.Object({ id: Type.String(), version: Type.Integer(), name: Nullable(Type.String()), changed: Type.Boolean() }),
  ),
  warnings: Type.Array(FindingView),
});
export type DeploymentView = Static<typeof DeploymentView>;
