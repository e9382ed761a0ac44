import type { Setting } from '../model/setting.js';
import type { Link, Metadata } from './metadata.js';

/** Gives the values that one element of the model adds under a name: none, if the dossier has nothing for it. */
export interface Rule<Value> {
  readonly name: string;
  readonly values: Setting<Value[]>;
}

/** How a model derives metadata from the dossier. What it names here is its own: nobody else can set it. */
export interface MetadataRules {
  readonly title: Setting<string[]> | undefined;
  readonly labels: readonly Rule<string>[];
  readonly people: readonly Rule<string>[];
  readonly links: readonly Rule<Link>[];
}

const isAmong = (rules: readonly Rule<unknown>[], name: string): boolean => rules.some((rule) => rule.name === name);

/** The first part of this metadata that the model derives, such as `the label "area"`. */
export function derivedPartOf(rules: MetadataRules | undefined, metadata: Metadata): string | undefined {
  if (!rules) return undefined;
  const { title, labels = {}, people = {}, links = [] } = metadata;
  const first = (kind: string, names: string[], own: readonly Rule<unknown>[]) =>
    names.filter((name) => isAmong(own, name)).map((name) => `the ${kind} "${name}"`)[0];
  const relations = links.map(({ relation }) => relation);
  if (rules.title && title !== undefined) return 'the title';
  return (
    first('label', Object.keys(labels), rules.labels) ??
    first('part', Object.keys(people), rules.people) ??
    first('relation', relations, rules.links)
  );
}

/** What callers have given. */
export function withoutDerived(rules: MetadataRules, { title, labels = {}, people = {}, links = [] }: Metadata) {
  return {
    title: rules.title ? undefined : title,
    labels: Object.fromEntries(Object.entries(labels).filter(([name]) => !isAmong(rules.labels, name))),
    people: Object.fromEntries(Object.entries(people).filter(([part]) => !isAmong(rules.people, part))),
    links: links.filter(({ relation }) => !isAmong(rules.links, relation)),
  };
}
