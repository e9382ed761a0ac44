const subjects = ['work', 'faults', 'requests', 'refusals', 'incidents', 'elements', 'checks'] as const;
type Subject = (typeof subjects)[number];

/** Counts what has happened, so that one can see what a run has really tried. */
export class Tally {
  readonly #counts = new Map(subjects.map((subject) => [subject, new Map<string, number>()]));

  add(subject: Subject, name: string, count = 1): void {
    this.#counts.get(subject)?.set(name, this.of(subject, name) + count);
  }

  of(subject: Subject, name: string): number {
    return this.#counts.get(subject)?.get(name) ?? 0;
  }

  include(other: Tally): void {
    for (const [subject, counts] of other.#counts) for (const [name, count] of counts) this.add(subject, name, count);
  }

  toString(): string {
    const lineOf = ([name, count]: [string, number]): string => `${count.toLocaleString('en').padStart(11)}  ${name}`;
    const sections = [...this.#counts].map(([subject, counts]) => [subject, ...[...counts].sort().map(lineOf)]);
    return sections.flat().join('\n');
  }
}
