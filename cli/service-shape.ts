import Type from 'typebox';
import { shortestSecret } from '../sdk/services/secrets.js';

/** It becomes part of a variable's name, and no two may become the same. */
export const ServiceName = Type.Refine(
  Type.String(),
  (name) => /^[a-z][a-z0-9]*(-[a-z0-9]+)*$/.test(name),
  () => 'must be lowercase letters and digits, with "-" between words',
);

/** How `usedBy` names the hook. No pool can have this name. */
export const archiveHook = 'beforeArchive';

const exactly = { additionalProperties: false };
const Secret = Type.Optional(Type.String({ minLength: shortestSecret }));

/** One entry of a config's `services`. */
export const ServiceShape = Type.Refine(
  Type.Object(
    {
      contract: Type.Optional(Type.String({ minLength: 1 })),
      credentials: Type.Enum(['token', 'password']),
      usedBy: Type.Optional(Type.Array(Type.String(), { minItems: 1 })),
      standIn: Type.Optional(
        Type.Object(
          { token: Secret, username: Type.Optional(Type.String({ minLength: 1 })), password: Secret },
          exactly,
        ),
      ),
    },
    exactly,
  ),
  ({ credentials, standIn }) =>
    !standIn || `${Object.keys(standIn).sort()}` === (credentials === 'token' ? 'token' : 'password,username'),
  ({ credentials }) =>
    `must have a "standIn" with ${credentials === 'token' ? '"token"' : '"username" and "password"'} alone`,
);
