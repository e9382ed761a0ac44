import Type, { type Static } from 'typebox';

/** An `operator` repairs and pauses. An `admin` may do everything: deploy, make keys, and work on anybody's task. */
export const Role = Type.Enum(['operator', 'admin']);
export type Role = Static<typeof Role>;

export const Caller = Type.Object({ user: Type.String(), groups: Type.Array(Type.String()), roles: Type.Array(Role) });
export type Caller = Static<typeof Caller>;

export const admin: Caller = { user: 'admin', groups: [], roles: ['admin'] };

export const hasRole = ({ roles }: Caller, role: Role): boolean => roles.includes(role) || roles.includes('admin');
