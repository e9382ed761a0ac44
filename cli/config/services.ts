import Type from 'typebox';
import { didYouMean } from '../../sdk/nearest-name.js';
import { faultOfAddress } from '../../sdk/services/address.js';
import { isHeaderName, isOwnHeader } from '../../sdk/services/own-headers.js';
import { shortestSecret } from '../../sdk/services/secrets.js';
import type { UntypedCall } from '../../sdk/services/service-call.types.js';
import { partsOf, type Services, variablesOf } from '../settings/services.js';
import { Callable, exactly, Limit } from './shapes.js';

/** It becomes part of a variable's name, and no two may become the same. */
export const ServiceName = Type.Refine(
  Type.String(),
  (name) => /^[a-z][a-z0-9]*(-[a-z0-9]+)*$/.test(name),
  () => 'must be lowercase letters and digits, with "-" between words',
);

/** How `usedBy` names the hook. No pool can have this name. */
export const archiveHook = 'beforeArchive';

const Text = Type.String({ minLength: 1 });
const Secret = Type.String({ minLength: shortestSecret });
const Assembler = Type.Optional(Callable);
const Address = Type.Refine(
  Type.String(),
  (text) => !faultOfAddress(text),
  (text) => `must ${faultOfAddress(text)}`,
);
const TokenHeader = Type.Refine(
  Type.String(),
  (name) => isHeaderName(name) && (!isOwnHeader(name) || /^authorization$/i.test(name)),
  () => 'must name a header such as X-API-Key',
);

const StandIn = Type.Object({
  url: Address,
  token: Secret,
  username: Text,
  password: Secret,
  clientId: Text,
  clientSecret: Secret,
  tokenUrl: Address,
});
const OAuth = Type.Object({
  parameters: Type.Record(Type.String(), Type.String()),
  secretIn: Type.Enum(['header', 'body']),
});

/** One entry of a config's `services`. */
export const ServiceShape = Type.Partial(
  Type.Object({
    contract: Text,
    credentials: Type.Enum(['token', 'password', 'oauth']),
    tokenHeader: TokenHeader,
    oauth: Type.Partial(OAuth, exactly),
    timeoutMs: Limit,
    maxReplyBytes: Limit,
    checkReplies: Type.Boolean(),
    usedBy: Type.Array(Type.String(), { minItems: 1 }),
    standIn: Type.Partial(StandIn, exactly),
  }),
  exactly,
);

/** Completes "services.<name> …", for one that has its shape. */
export function faultOfService(service: Services[number], all: Services, pools: string[]): string | undefined {
  const [name, { contract, credentials, tokenHeader, oauth, usedBy, standIn = {} }] = service;
  if (!contract && !credentials) return 'must have a "contract", "credentials" or both.';
  if (oauth && credentials !== 'oauth') return `has "oauth", which needs credentials: 'oauth'.`;
  if (tokenHeader && credentials !== 'token') return `has a "tokenHeader", which needs credentials: 'token'.`;
  const stray = usedBy?.find((user) => user !== archiveHook && !pools.includes(user));
  if (stray) return `is used by "${stray}". Name one of "pools", or "${archiveHook}".`;

  if ('url' in standIn && !contract) return 'has a "url" in its "standIn", which needs a "contract".';
  const given = Object.keys(standIn).filter((part) => part !== 'url');
  const parts = credentials ? partsOf[credentials] : [];
  if (given.length > 0 && `${given.sort()}` !== `${parts.toSorted()}`) {
    return `must have a "standIn" with ${parts.map((part) => `"${part}"`).join(' and ') || '"url"'} alone.`;
  }

  const own = variablesOf(service);
  const rival = all.find((other) => other[0] !== name && variablesOf(other).some((each) => own.includes(each)));
  return rival && `would be read from the same variable as "${rival[0]}". Rename one of them.`;
}

const Reaction = Type.Refine(
  Type.Unknown(),
  (given) =>
    typeof given === 'string' ? given !== '' : typeof given === 'function' || typeof Object(given).retry === 'boolean',
  () => 'must be the code of a BPMN error, { retry: true }, { retry: false } or a function',
);

/** What an entry of a config's `tasks` has in place of a handler. */
export const callFields = {
  service: Text,
  operation: Text,
  request: Assembler,
  reply: Assembler,
  errors: Type.Optional(Type.Record(Type.String(), Reaction)),
};

/** Completes "task <type> …". The rest is for its contract to say. */
export function faultOfCall({ service, pool }: UntypedCall, services: Services): string | undefined {
  const known = new Map(services);
  const { usedBy } = known.get(service) ?? {};
  if (!known.has(service)) {
    return `names the service "${service}".${didYouMean(service, known.keys()) || ' Add it to "services".'}`;
  }
  if (pool && usedBy && !usedBy.includes(pool))
    return `runs in the pool "${pool}". Add that to the "usedBy" of "${service}".`;
  return undefined;
}
