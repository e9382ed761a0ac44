import { addUnder } from '../../engine/groups.js';
import type { Model } from '../../engine/index.js';
import type { FlowNode } from '../../engine/model/model.js';
import { isExpression } from '../../engine/model/setting.js';
import type { Wire } from '../../engine/model/wiring.js';
import { type Schema, SchemaTypes } from './schema-types.js';
import { block, type Identifiers, intersection, member, unionOfNames } from './syntax.js';

interface Variable {
  schema: Schema;
  /** It may be null, since what it was copied from may not be set. */
  mayLack?: boolean;
  /** In place of a schema, for an object that mappings put together field by field. */
  fields?: Locals;
}

type Locals = ReadonlyMap<string, Variable>;

const NUMBER: Variable = { schema: { type: 'number' } };
const UNKNOWN: Variable = { schema: undefined };
const COUNTS = ['nrOfInstances', 'nrOfCompletedInstances', 'nrOfActiveInstances'];

/** The names in `${order.total}` or `= order.total`. Undefined for any other source. */
function pathIn(source = ''): string[] | undefined {
  const [, feel, juel] = /^\s*(?:=(.*)|[$#]\{(.*)\}\s*)$/s.exec(source) ?? [];
  const path = (feel ?? juel ?? '').trim();
  return /^(?!(?:true|false|null)$)[\p{L}_][\p{L}\d_]*(?:\.[\p{L}_][\p{L}\d_]*)*$/u.test(path)
    ? path.split('.')
    : undefined;
}

const isPlainText = (source: string | undefined): boolean => source !== undefined && !isExpression(source.trim());

/** Text around a JUEL expression makes a string of it. */
const givesText = (source = '='): boolean => !source.trim().startsWith('=') && !/^[$#]\{.*\}$/s.test(source.trim());

const withField = (holder: Variable | undefined, [name, ...rest]: string[], value: Variable): Variable =>
  name === undefined
    ? value
    : {
        schema: undefined,
        fields: new Map(holder?.fields).set(name, withField(holder?.fields?.get(name), rest, value)),
      };

/** The types of what each element of one process sees and may set. */
export class Scopes {
  readonly dossier: string;
  readonly #root: Schema;
  readonly #types: SchemaTypes;
  readonly #wires = new Map<string, Wire[]>();

  constructor({ id, dossierSchema, wiring }: Model, identifiers: Identifiers) {
    this.#root = { ...dossierSchema?.json, type: 'object' };
    this.#types = new SchemaTypes(this.#root, id, identifiers);
    this.dossier = this.#types.named(this.#root, 'dossier');
    for (const wire of wiring.wires) {
      addUnder(this.#wires, wire.elementId, wire);
    }
  }

  get declarations(): string[] {
    return this.#types.declarations;
  }

  inputAt(node: FlowNode): string {
    return this.#over(this.#localsAt(node));
  }

  /** Output mappings may read variables that nothing but the result brings. If one computes, any name may be meant. */
  outputAt(node: FlowNode): string {
    const locals = new Map(this.#localsAt(node));
    for (const { kind, target, source } of this.#wires.get(node.id) ?? []) {
      if (kind !== 'output' || isPlainText(source)) continue;
      const [name, ...fields] = pathIn(source) ?? [];
      if (name === undefined) return 'Variables';
      if (this.#find([name], locals) !== UNKNOWN) continue;
      locals.set(name, fields.length > 0 ? UNKNOWN : { schema: this.#find(target, locals).schema });
    }
    return `Partial<${this.#over(locals)}>`;
  }

  variableAt(node: FlowNode, name: string): string {
    return this.#types.typeOf(this.#find([name], this.#localsAt(node)).schema);
  }

  #localsAt(node: FlowNode | undefined): Locals {
    if (!node) return new Map();
    const locals = new Map(this.#localsAt(node.parent));
    // A multi-instance's body has the id of its activity, whose inputs may read the item.
    const isBody = node.type === 'multiInstanceBody';
    if (isBody) {
      const counts = 'isCamunda8' in node && node.isCamunda8 ? [] : COUNTS;
      for (const name of ['loopCounter', ...counts]) locals.set(name, NUMBER);
    }
    for (const { kind, target, source } of this.#wires.get(node.id) ?? []) {
      const isHere = kind === 'item' ? node.parent?.id !== node.id : kind === 'input' && !isBody;
      if (!isHere) continue;
      const [name, ...fields] = target as [string, ...string[]];
      const value = this.#valueOf(source, locals);
      if (kind === 'item') locals.set(name, { schema: this.#types.itemOf(value.schema) });
      else locals.set(name, withField(locals.get(name), fields, value));
    }
    return locals;
  }

  #valueOf(source: string | undefined, locals: Locals): Variable {
    const path = pathIn(source);
    return path ? this.#find(path, locals) : givesText(source) ? { schema: { type: 'string' } } : UNKNOWN;
  }

  #find(path: readonly string[], locals: Locals): Variable {
    const local = locals.get(path[0] as string);
    let found: Variable = local ?? { schema: this.#root };
    for (const name of path.slice(local ? 1 : 0)) {
      found = found.fields?.get(name) ?? this.#fieldOf(found, name);
    }
    return found;
  }

  #fieldOf({ schema, mayLack }: Variable, name: string): Variable {
    const field = this.#types.fieldOf(schema, name);
    return field ? { schema: field.schema, mayLack: mayLack || !field.isRequired } : UNKNOWN;
  }

  #blockOf(locals: Locals): string {
    const members = [...locals].map(([name, { schema, mayLack, fields }]) =>
      member(name, fields ? this.#blockOf(fields) : `${this.#types.typeOf(schema)}${mayLack ? ' | null' : ''}`),
    );
    return block(members);
  }

  #over(locals: Locals): string {
    if (locals.size === 0) return this.dossier;
    const hidden = [...locals.keys()].filter((name) => this.#types.fieldOf(this.#root, name));
    return intersection([
      hidden.length > 0 ? `Omit<${this.dossier}, ${unionOfNames(hidden)}>` : this.dossier,
      this.#blockOf(locals),
    ]);
  }
}
