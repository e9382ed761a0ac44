import { Refusal } from '../refusal.js';
import { type Caller, isAdmin } from './callers.js';
import {
  blindRights,
  caseRights,
  type GeneralRight,
  type Grants,
  generalRights,
  isCaseRight,
  type Right,
  rightsOfPeople,
} from './rights.js';
import type { CaseRight, CaseTypeRights, Grantees } from './rights.types.js';
import { covers, everything, type Guarded, hasNoType, type Sight } from './sight.js';

/** What one caller may do under a project's grants. It needs no I/O. */
export class Access {
  readonly caller: Caller;
  readonly #grants: Grants;

  constructor(grants: Grants, caller: Caller) {
    this.#grants = grants;
    this.caller = caller;
  }

  has(right: GeneralRight): boolean {
    return isAdmin(this.caller) || isAmong(this.caller, { roles: generalRights[right] });
  }

  /** All that the caller has in general, or on every case of some type. */
  get rights(): Right[] {
    return [
      ...(Object.keys(caseRights) as CaseRight[]).filter((right) => !hasNoType(this.sight(right))),
      ...(Object.keys(generalRights) as GeneralRight[]).filter((right) => this.has(right)),
    ];
  }

  /** The cases on which the caller has this right. */
  sight(right: CaseRight = 'read'): Sight {
    if (isAdmin(this.caller)) return everything;
    const usually = this.#hasUnder({}, right);
    const types = [...this.#grants].filter(([, rights]) => this.#hasUnder(rights, right) !== usually);
    return {
      of: usually ? 'all except' : 'only',
      types: types.map(([type]) => type),
      user: rightsOfPeople.includes(right) ? this.caller.user : null,
    };
  }

  /** Leave out `people` to ask about every case of the type. */
  may(right: CaseRight, target: Guarded): boolean {
    return covers(this.sight(right), target);
  }

  /** `where` is such as `on case type "permit"`. */
  refusal(right: Right, where?: string): Refusal {
    const roles = [...(isCaseRight(right) ? caseRights[right] : generalRights[right]), 'admin'];
    const unless = isCaseRight(right) ? `, unless the project's "rights" say otherwise` : '';
    return new Refusal(
      'NOT_ALLOWED',
      `This needs the right "${right}"${where ? ` ${where}` : ''}, which ${this.caller.user} lacks.`,
      isAmong(this.caller, { roles })
        ? `Your role has it elsewhere. Ask to be named in the project's "rights" for the case type.`
        : `These roles have it${unless}: ${roles.join(', ')}.`,
      { right },
    );
  }

  #hasUnder(rights: CaseTypeRights, right: CaseRight): boolean {
    const granted = rights[right];
    if (!isAmong(this.caller, granted ?? { roles: caseRights[right] })) return false;
    // So that to narrow `read` is to close the type.
    const standsAlone = right === 'read' || (blindRights.includes(right) && (granted !== undefined || !rights.read));
    return standsAlone || this.#hasUnder(rights, 'read');
  }
}

export function isAmong(
  caller: Caller,
  { roles = [], groups = [], users = [] }: { [Kind in keyof Grantees]: readonly string[] },
): boolean {
  const own = caller.roles.length > 0 ? caller.roles : ['outsider'];
  return (
    own.some((role) => roles.includes(role)) ||
    groups.some((group) => caller.groups.includes(group)) ||
    users.includes(caller.user)
  );
}
