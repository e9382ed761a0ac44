import Type from 'typebox';
import { Role } from '../store/callers.js';
import { caseRights } from '../store/rights/rights.js';

const exactly = { additionalProperties: false };
const Names = Type.Optional(Type.Array(Type.String({ minLength: 1 })));

function granteesOf(right: string) {
  const roles = right === 'start' ? [...Role.enum, 'outsider'] : Role.enum;
  return Type.Object({ roles: Type.Optional(Type.Array(Type.Enum(roles))), groups: Names, users: Names }, exactly);
}

export const RightsShape = Type.Record(
  Type.String(),
  Type.Object(
    Object.fromEntries(Object.keys(caseRights).map((right) => [right, Type.Optional(granteesOf(right))])),
    exactly,
  ),
);
