// The two producers that nearly every upstream system is built on.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { jarsFolder } from '../../../cli/stack/jars.js';
import { requirePrerequisites } from '../../../cli/stack/prerequisites.js';
import { python } from '../../support/python.js';

/** Each step names a producer, and says what it does. */
export type Step =
  | [producer: string, verb: 'open', codec: string, transactionalId?: string]
  | [producer: string, verb: 'send', topic: string, key: string, value: string]
  | [producer: string, verb: 'flush' | 'begin' | 'commit' | 'abort'];

const beside = (name: string) => fileURLToPath(new URL(name, import.meta.url));

async function run(program: string, args: string[], script: Step[]): Promise<void> {
  const running = promisify(execFile)(program, args);
  running.child.stdin.end(script.map((step) => step.join('\t')).join('\n'));
  await running;
}

/** Java compiles the source as it starts it. Debian's JRE can do that too; elsewhere it takes a JDK. */
export async function produceInJava(brokers: string, script: Step[]): Promise<void> {
  const { java } = await requirePrerequisites();
  const libraries = join(jarsFolder(), 'kafka', '*');
  await run(java, ['-XX:TieredStopAtLevel=1', '-cp', libraries, beside('Produce.java'), brokers], script);
}

export async function produceInLibrdkafka(brokers: string, script: Step[]): Promise<void> {
  await run(await python(), [beside('produce.py'), brokers], script);
}
