import Type, { type Static } from 'typebox';
import type { Role as RoleName } from './rights.types.js';

/** Someone with none is an outsider, such as an applicant. store/rights/rights.ts says what each may do. */
export const Role = Type.Enum([
  'case-worker',
  'modeller',
  'operator',
  'auditor',
  'system',
  'external-worker',
  'admin',
] satisfies RoleName[]);
export type Role = RoleName;

export const Caller = Type.Object({ user: Type.String(), groups: Type.Array(Type.String()), roles: Type.Array(Role) });
/** `keyId` is that of the API key, if they signed in with one. */
export type Caller = Static<typeof Caller> & { keyId?: string };

export const admin: Caller = { user: 'admin', groups: [], roles: ['admin'] };

export const isAdmin = ({ roles }: Caller): boolean => roles.includes('admin');
