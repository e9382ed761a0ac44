import { Dice } from '../../test/engine/random/dice.js';
import { startWatchdog } from './watchdog.js';

/** Makes one input from the dice, and throws if an oracle objects. Returns what became of the input, for the counts. */
export type Target = (dice: Dice) => string | Promise<string>;

export interface Findings {
  inputs: number;
  outcomes: Record<string, number>;
  /** The first seed of each kind of fault. */
  faults: { seed: number; message: string }[];
  slowest: { seed: number; cpuMs: number };
}

const hostObjects: object[] = [Object, Array, String, Function].flatMap((type) => [type, type.prototype]);
const hostKeys = (): number => hostObjects.reduce<number>((sum, object) => sum + Reflect.ownKeys(object).length, 0);

/** Each input follows from its seed alone. A hang or a runaway of memory ends the process, and names the seed. */
export async function fuzz(name: string, target: Target, seeds: Iterable<number>): Promise<Findings> {
  const findings: Findings = { inputs: 0, outcomes: {}, faults: [], slowest: { seed: 0, cpuMs: 0 } };
  const kinds = new Set<string>();
  const watchdog = startWatchdog(name);
  for (const seed of seeds) {
    watchdog.begin(seed);
    const [keys, cpu] = [hostKeys(), process.cpuUsage()];
    try {
      const outcome = await target(new Dice(Math.imul(seed, 0x2545f491)));
      if (hostKeys() !== keys) throw new Error("It has changed one of the host's prototypes.");
      findings.outcomes[outcome] = (findings.outcomes[outcome] ?? 0) + 1;
    } catch (error) {
      const message = `${error}`.slice(0, 600);
      const kind = message.split('\n', 1).join().replace(/\d+/g, '');
      if (!kinds.has(kind)) findings.faults.push({ seed, message });
      kinds.add(kind);
    }
    const cpuMs = Math.round(process.cpuUsage(cpu).user / 1000);
    if (cpuMs > findings.slowest.cpuMs) findings.slowest = { seed, cpuMs };
    findings.inputs++;
  }
  await watchdog.stop();
  return findings;
}

export function* seedsFrom(first: number, count: number, deadline = Number.POSITIVE_INFINITY): Generator<number> {
  for (let seed = first; seed < first + count && Date.now() < deadline; seed++) yield seed;
}
