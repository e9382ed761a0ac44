import { AggregatorRegistry, Counter, Gauge, Registry } from 'prom-client';

/** Prometheus' text format. It wants each name once, and every tenant has a registry with the same names. */
export async function expositionOf(registries: Registry[]): Promise<string> {
  const metrics = await Promise.all(registries.map((registry) => registry.getMetricsAsJSON()));
  return AggregatorRegistry.aggregate(metrics).metrics();
}

/** Not prom-client's defaults, which would wake an idle process every 10 ms to watch its event loop. */
export function processMetrics(): Registry {
  const registers = [new Registry()] as [Registry];
  const named = (name: string, help: string) => ({ name: `caseline_process_${name}`, help, registers });
  const { user, system } = process.cpuUsage();
  const { rss, heapUsed } = process.memoryUsage();
  new Counter(named('cpu_seconds_total', 'The CPU time that this process has used.')).inc((user + system) / 1e6);
  new Gauge(named('resident_bytes', 'The memory that this process has.')).set(rss);
  new Gauge(named('heap_bytes', 'The part of it that JavaScript objects use.')).set(heapUsed);
  return registers[0];
}
