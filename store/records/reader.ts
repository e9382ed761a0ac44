import type { Access } from '../rights/access.js';
import { guardedOf } from '../rights/sight.js';
import type { CaseHead } from './history-walk.js';

/** Whoever reads a case's timeline or comments. Only the staff see what is internal. */
export interface Reader {
  user: string;
  isStaff: boolean;
}

export const readerOf = (access: Access, head: CaseHead): Reader => ({
  user: access.caller.user,
  isStaff: access.may('inspect', guardedOf(head)),
});
