import { Worker } from 'node:worker_threads';

// A thread of its own, since a loop that hangs never yields. It is text, because a thread has no loader for TypeScript.
const watch = `
  const { name, current, mostCpuMs } = require('node:worker_threads').workerData;
  const baseline = process.memoryUsage.rss();
  let [seed, since] = [NaN, process.cpuUsage()];
  setInterval(() => {
    if (current[0] !== seed) [seed, since] = [current[0], process.cpuUsage()];
    const fault = process.cpuUsage(since).user > mostCpuMs * 1000 ? 'has run for ' + mostCpuMs + ' ms'
      : process.memoryUsage.rss() - baseline > 2 ** 30 && 'has taken more than 1 GiB';
    if (!fault) return;
    require('node:fs').writeSync(2, 'FAILED ' + name + ': seed ' + seed + ' ' + fault + '.\\n');
    process.kill(process.pid, 'SIGKILL');
  }, 50);`;

/** It counts processor time, so that a busy machine does not look like a hang. */
export function startWatchdog(name: string, mostCpuMs = 5000): { begin(seed: number): void; stop(): Promise<unknown> } {
  const current = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(watch, { eval: true, execArgv: [], workerData: { name, current, mostCpuMs } });
  return { begin: (seed) => void Atomics.store(current, 0, seed), stop: () => worker.terminate() };
}
