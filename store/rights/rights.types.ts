export type Role = 'case-worker' | 'modeller' | 'operator' | 'auditor' | 'system' | 'external-worker' | 'admin';

/** What can be granted on the cases of one type. */
export type CaseRight =
  | 'read'
  | 'inspect'
  | 'monitor'
  | 'start'
  | 'message'
  | 'work'
  | 'serve'
  | 'assign'
  | 'edit'
  | 'comment'
  | 'repair'
  | 'retain'
  | 'erase';

/** Whoever has one of these roles, is in one of these groups, or is one of these users. An admin need not be named. */
export interface Grantees {
  /** `outsider` is anybody who has signed in and has no role. Only `start` can be granted to them. */
  roles?: (Role | 'outsider')[];
  groups?: string[];
  users?: string[];
}

/** Who has each right on one case type. A right that is left out stays with its usual roles, if they may `read`. */
export type CaseTypeRights = Partial<Record<CaseRight, Grantees>>;
