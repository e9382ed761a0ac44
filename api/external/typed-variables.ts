import { DateTime } from '../../engine/expressions/java/date-time.js';
import type { Json, Variables } from '../../engine/index.js';
import { kindOf } from '../../engine/json-values.js';
import { storableText } from '../../engine/storable.js';
import type { TypeName, VariableType } from '../../store/external/external.types.js';
import type { Written } from '../../store/external/reports.js';
import { Refusal } from '../../store/refusal.js';
import { checkStorable } from '../../store/storable.js';
import type { Policy } from '../../store/store.js';
import type { TypedValue } from './bodies.js';

/** How a type's values travel. Each way gives undefined for a value that is not of the type. */
interface Coding {
  wanted: string;
  read(sent: Json, timeZone: string): Json | undefined;
  write(stored: Json, timeZone: string): Json | undefined;
}

const numeral = /^[+-]?\d+(\.\d+)?(e[+-]?\d+)?$/i;

/** Camunda also takes a number in a string. */
function numbers(wanted: string, fits: (value: number) => boolean): Coding {
  const write = (value: Json) => (typeof value === 'number' && fits(value) ? value : undefined);
  return { wanted, write, read: (sent) => write(typeof sent === 'string' && numeral.test(sent) ? Number(sent) : sent) };
}

const wholeNumbers = (bits: number): Coding =>
  numbers(
    `a whole number of ${bits} bits`,
    (it) => Number.isInteger(it) && it >= -(2 ** (bits - 1)) && it < 2 ** (bits - 1),
  );

function texts(wanted: string, fits: (text: string) => boolean): Coding {
  const check = (value: Json) => (typeof value === 'string' && fits(value) ? value : undefined);
  return { wanted, read: check, write: check };
}

const dateIn = (value: Json, timeZone: string) =>
  typeof value === 'string' ? DateTime.parse(value, timeZone)?.toJson() : undefined;

/** The only spelling that the Java client reads. */
export const camundaDate = (iso: string): string => iso.replace(/Z$/, '+0000');

const serialised: Coding = {
  wanted: 'JSON in a string',
  read(sent) {
    if (typeof sent !== 'string') return sent;
    try {
      return JSON.parse(sent);
    } catch {
      return undefined;
    }
  },
  write: (stored) => JSON.stringify(stored),
};

const codings: Record<VariableType['type'], Coding> = {
  String: {
    ...texts('a text', () => true),
    read: (sent) => (typeof sent === 'object' ? undefined : String(sent)),
  },
  Boolean: {
    wanted: 'true or false',
    read: (sent) => (typeof sent !== 'object' && /^(true|false)$/i.test(`${sent}`) ? /^t/i.test(`${sent}`) : undefined),
    write: (stored) => (typeof stored === 'boolean' ? stored : undefined),
  },
  Short: wholeNumbers(16),
  Integer: wholeNumbers(32),
  // One with too many digits is refused later, with the fix.
  Long: numbers('a whole number', (value) => Number.isInteger(value) && Math.abs(value) <= 2 ** 63),
  Double: numbers('a finite number', Number.isFinite),
  Date: {
    wanted: 'a date such as 2030-01-31T17:00:00.000+0100',
    read: dateIn,
    write(stored, timeZone) {
      const iso = dateIn(stored, timeZone);
      return iso && camundaDate(iso);
    },
  },
  Json: serialised,
  Object: serialised,
  Xml: texts('XML in a string', (text) => text.trimStart().startsWith('<')),
  Bytes: texts('base64', (text) => text.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(text)),
};

const typeNamed = (name: string) =>
  (Object.keys(codings) as VariableType['type'][]).find((type) => type.toLowerCase() === name.toLowerCase());

/** What a value is taken for when nothing else is known. */
function plainTypeOf(value: Json): TypeName {
  if (typeof value === 'string') return 'String';
  if (typeof value === 'boolean') return 'Boolean';
  if (typeof value !== 'number') return 'Json';
  return (['Integer', 'Long'] as const).find((type) => codings[type].write(value, 'UTC') !== undefined) ?? 'Double';
}

type Typed = Record<string, TypedValue | null> | undefined;

/** Makes plain JSON of what a worker sends, and says which types that JSON would not give back. */
export function readVariables(sent: { variables?: Typed; localVariables?: Typed }, policy: Policy): Written {
  const types: [string, VariableType | null][] = [];
  function readAll(field: keyof typeof sent): Variables {
    const entries = Object.entries(sent[field] ?? {}).map(([name, typed]) => {
      const { value, type } = readVariable(name, typed ?? {}, policy.timeZone);
      types.push([name, type && type.type !== plainTypeOf(value) ? { ...type, kind: kindOf(value) } : null]);
      return [name, value];
    });
    const variables = Object.fromEntries(entries);
    checkStorable(variables, field, policy.limits.dossierDepth);
    return variables;
  }
  return {
    variables: readAll('variables'),
    localVariables: readAll('localVariables'),
    types: Object.fromEntries(types),
  };
}

function readVariable(name: string, typed: TypedValue, timeZone: string): { value: Json; type?: VariableType } {
  const sent = (typed.value ?? null) as Json;
  const { objectTypeName, serializationDataFormat: format, transient } = typed.valueInfo ?? {};
  const refusal = (fault: string, fix: string) =>
    new Refusal('DATA_NOT_STORABLE', storableText(`The variable "${name}" ${fault}.`, 500), fix);
  if (transient) {
    throw refusal(
      'is transient, and here every variable is stored',
      'Send it as a local variable, which ends with the task.',
    );
  }
  if (!typed.type) return { value: sent, type: collectionTypeOf(sent) };
  if (/^file$/i.test(typed.type))
    throw refusal('is a file', 'Keep it elsewhere and send a link, or send a small one as Bytes.');
  if (sent === null) return { value: null };
  const type = typeNamed(typed.type);
  if (!type)
    throw refusal(`has a value, and the type "${typed.type}"`, `Use one of ${Object.keys(codings).join(', ')}.`);
  if (type === 'Object' && format && !format.startsWith('application/json')) {
    throw refusal(
      `is serialised as ${format}, and a dossier holds only JSON`,
      'Serialise it as application/json. In the Java client, that is the defaultSerializationFormat unless you set another.',
    );
  }
  const value = codings[type].read(sent, timeZone);
  if (value === undefined) throw refusal(`is no ${type}`, `Send ${codings[type].wanted}, or name another type.`);
  if (type !== 'Object') return { value, type: { type } };
  return { value, type: objectTypeName ? { type, objectTypeName: storableText(objectTypeName, 1000) } : undefined };
}

/** What Camunda makes of a list or an object that comes without a type. */
function collectionTypeOf(value: Json): VariableType | undefined {
  if (value === null || typeof value !== 'object') return undefined;
  return declaredType(Array.isArray(value) ? 'java.util.ArrayList' : 'java.util.LinkedHashMap');
}

/** As the project's config spells it. */
export const declaredType = (name: string): VariableType =>
  name.includes('.') ? { type: 'Object', objectTypeName: name } : { type: name as TypeName };

/** In the first of these types that the value has. With `deserialize`, JSON is not put in a string. */
export function writeVariable(
  stored: Json,
  types: (VariableType | undefined)[],
  { timeZone, deserialize }: { timeZone: string; deserialize?: boolean },
): TypedValue {
  if (stored === null) return { type: 'Null', value: null, valueInfo: {} };
  const fits = (it: VariableType | undefined) =>
    it && (it.kind ?? kindOf(stored)) === kindOf(stored) && codings[it.type].write(stored, timeZone) !== undefined;
  const chosen = types.find(fits) ?? { type: plainTypeOf(stored) };
  const coding = codings[chosen.type];
  return {
    type: chosen.type,
    value: deserialize && coding === serialised ? stored : coding.write(stored, timeZone),
    valueInfo:
      chosen.type === 'Object'
        ? { objectTypeName: chosen.objectTypeName, serializationDataFormat: 'application/json' }
        : {},
  };
}
