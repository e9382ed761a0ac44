import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseSync, Visitor } from 'rolldown/utils';

/** `operations.jsonl` keeps what these types hold, by rules that let a reply grow. Here only their names count. */
const GENERATED = 'operations.generated.d.ts';

/** What a declaration file declares, and where it gets its other names from. */
function readModule(file: string) {
  const source = readFileSync(file, 'utf8');
  const { program, comments } = parseSync(file, source);
  const code = comments.reduce((text, { start, end }) => text.slice(0, start).padEnd(end) + text.slice(end), source);
  const declared = new Map();
  const borrowed = new Map();
  const exported = [];
  for (const statement of program.body) {
    const path = statement.source?.value;
    const from = path?.startsWith('.') && join(dirname(file), path.replace(/\.js$/, '.d.ts'));
    const specifiers =
      statement.type === 'ExportAllDeclaration'
        ? readModule(from).exported.map((name) => ({ local: { name }, exported: { name } }))
        : (statement.specifiers ?? []);
    for (const { imported, local, exported: as } of specifiers) {
      if (from) borrowed.set((as ?? local).name, { from, name: (imported ?? local).name });
      if (as) exported.push(as.name);
    }
    const node = statement.declaration ?? statement;
    const name = (node.id ?? node.declarations?.[0].id)?.name;
    if (name) declared.set(name, [...(declared.get(name) ?? []), node]);
    if (name && statement.declaration) exported.push(name);
  }
  const textOf = (start: number, end: number) => code.slice(start, end).replace(/\s+/g, ' ').replace(/;? ?$/, '');
  return { program, declared, borrowed, exported, textOf };
}

function linesOf(node, textOf): string[] {
  if (!node.body?.body) return [textOf(node.start, node.end)];
  const members = node.body.body
    .map(({ start, end }) => textOf(start, end))
    .filter((text) => !/^(#|private (?!constructor))/.test(text));
  return [textOf(node.start, node.body.start), ...members.map((text) => `${node.id.name} has ${text}`)];
}

function namesUsedBy(node, program): string[] {
  const names = [];
  // In `a.b`, it is `a` that is declared.
  const note = (name) => (name.left ? note(name.left) : names.push(name.name));
  new Visitor({
    TSTypeReference: ({ typeName }) => note(typeName),
    TSTypeQuery: ({ exprName }) => note(exprName),
    TSInterfaceHeritage: ({ expression }) => note(expression),
    ClassDeclaration: ({ superClass }) => superClass && note(superClass),
    // The compiler writes one where the source leaves a type to be inferred, and the walk would not follow it.
    TSImportType() {
      throw new Error(`Write out the type of "${node.id?.name}", so that it needs no import(…).`);
    },
  }).visit({ ...program, body: [node] });
  return names;
}

/**
 * A line for each name that the entries export, and for each declaration and member that those lead to. No line names a
 * file, so moving a type changes nothing.
 */
export function exportedTypes(entries: Record<string, string>): string[] {
  const lines = new Set<string>();
  const seen = new Set<string>();
  const modules = new Map();
  const homes = new Map<string, string>();
  function follow(file: string, name: string) {
    if (file.endsWith(GENERATED) || seen.has(`${file} ${name}`)) return;
    seen.add(`${file} ${name}`);
    if (!modules.has(file)) modules.set(file, readModule(file));
    const { program, declared, borrowed, textOf } = modules.get(file);
    if (borrowed.has(name)) follow(borrowed.get(name).from, borrowed.get(name).name);
    for (const node of declared.get(name) ?? []) {
      // Their members would share lines, so one of the two could lose a member unnoticed.
      if (node.body?.body && (homes.get(name) ?? file) !== file) throw new Error(`Two types are named "${name}".`);
      if (node.body?.body) homes.set(name, file);
      for (const line of linesOf(node, textOf)) lines.add(line.replace(/^declare /, ''));
      for (const used of namesUsedBy(node, program)) follow(file, used);
    }
  }
  for (const [entry, file] of Object.entries(entries)) {
    for (const name of readModule(file).exported) {
      lines.add(`${entry} exports ${name}`);
      follow(file, name);
    }
  }
  return [...lines].sort();
}

/** A program may rely on every line. It may also write an object of any of these types, which a new member must not spoil. */
export function typeBreaksBetween(released: string[], current: string[]): string[] {
  const ownerOf = (line: string) => line.match(/^(\w+) has /)?.[1];
  const written = new Set(released.flatMap((line) => line.match(/^interface (\w+)/)?.[1] ?? []));
  const isOptional = (line: string) => /^\w+ has (readonly )?[^\s(<:]+\?[:(<]/.test(line);
  return [
    ...released.filter((line) => !current.includes(line)).map((line) => `Gone or changed: ${line}`),
    ...current
      .filter((line) => !released.includes(line) && written.has(ownerOf(line)) && !isOptional(line))
      .map((line) => `New, and not optional: ${line}`),
    ...current
      .filter((line) => !released.includes(line) && /^\w+ has (\w+ )?constructor\(/.test(line))
      .filter((line) => released.some((old) => old.match(/^class (\w+)/)?.[1] === ownerOf(line)))
      .map((line) => `In place of the inherited one: ${line}`),
  ];
}
