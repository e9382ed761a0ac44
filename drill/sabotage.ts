// Cuts one guard out of a copy of the production code, to show that the checker notices. The product has no such switch.
import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { isAbsolute, join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'rolldown';
import type { CheckName } from '../store/verify/checks.js';

const root = fileURLToPath(new URL('..', import.meta.url));

export const guards = ['inbox', 'attempts', 'lock'] as const;
export type Guard = (typeof guards)[number];

/** The check that must fail without each guard. */
export const noticedBy: Record<Guard, CheckName> = { inbox: 'applied-once', attempts: 'attempts', lock: 'case-lock' };

interface Cut {
  file: string;
  from: string;
  to: string;
}

const cuts: Record<Guard, Cut[]> = {
  // A command runs although the inbox has seen it.
  inbox: [{ file: 'store/apply-commands.ts', from: '!unseen.delete(command.id)', to: 'false' }],
  // Neither the worker nor the processor asks which attempt a result is from.
  attempts: [
    { file: 'store/tasks/results.ts', from: 'task.attempt === attempt', to: 'true' },
    { file: 'store/tasks/completion.ts', from: 'task.attempt === attempt', to: 'true' },
  ],
  // No task and no command finds a holder in its way.
  lock: [{ file: 'store/lock/holders.ts', from: '.filter((task) => task.lockedAt)', to: '.filter(() => false)' }],
};

/** `file` is relative to the repository. A cut that misses would prove nothing, so it throws. */
export function sabotage(guard: Guard, file: string, source: string): string {
  let cutSource = source;
  for (const { from, to } of cuts[guard].filter((cut) => cut.file === file)) {
    const parts = cutSource.split(from);
    if (parts.length !== 2) throw moved(guard, `${file} has "${from}" ${parts.length - 1} times`);
    cutSource = parts.join(to);
  }
  return cutSource;
}

const moved = (guard: Guard, sign: string): Error =>
  new Error(`The guard "${guard}" has moved: ${sign}. Point drill/sabotage.ts at its new place.`);

/** Loads a module with a copy of its own of all the source that it imports, less one guard or none. Packages are shared. */
export async function importWithout<Module>(guard: Guard | undefined, path: string): Promise<Module> {
  const unreached = new Set(guard && cuts[guard].map(({ file }) => file));
  const bundle = join(root, 'node_modules/.cache/caseline', `bundle-${randomUUID()}.mjs`);
  function transform(source: string, id: string): string {
    const file = relative(root, id);
    unreached.delete(file);
    const cutSource = guard ? sabotage(guard, file, source) : source;
    // Modules find their SQL and their schemas beside their source.
    return cutSource.replaceAll('import.meta.url', JSON.stringify(pathToFileURL(id).href));
  }
  try {
    await build({
      input: path,
      platform: 'node',
      external: (id) => !id.startsWith('.') && !isAbsolute(id),
      plugins: [{ name: 'sabotage', transform }],
      output: { file: bundle, codeSplitting: false, keepNames: true },
    });
    if (guard && unreached.size > 0)
      throw moved(guard, `${relative(root, path)} does not load ${[...unreached].join(' or ')}`);
    return await import(pathToFileURL(bundle).href);
  } finally {
    await rm(bundle, { force: true });
  }
}
