import { copyFile, symlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { type Program, startChild } from '../../cli/stack/child.js';
import { until } from '../../test/support/until.js';
import type { Ground } from '../systems/system.js';

type Command = Omit<Program, 'cwd'>;

/** Runs a program in the ground's folder until the clean-up, and returns its process id once it is ready. */
export async function launch(name: string, command: Command, isReady: () => Promise<boolean>, ground: Ground) {
  const program = { ...command, cwd: ground.folder, env: { ...process.env, ...command.env } };
  const child = await startChild(program, join(ground.folder, `${name}.log`));
  ground.defer(() => {
    child.signal('SIGKILL'); // Its store is thrown away, so there is nothing to shut down in good order.
    return child.ended;
  });
  await until(async () => {
    ground.signal.throwIfAborted();
    if (!child.isRunning()) throw child.failure(`${name} ended (${await child.ended})`);
    return isReady();
  });
  return child.pid;
}

/** Node looks for packages beside the script, so the script is run from a copy that has the installed ones beside it. */
export async function nodeScript(script: string, installed: string, { folder }: Ground): Promise<Command> {
  await symlink(join(installed, 'node_modules'), join(folder, 'node_modules'));
  await copyFile(new URL(script, import.meta.url), join(folder, basename(script)));
  return { command: process.execPath, args: [basename(script)] };
}
