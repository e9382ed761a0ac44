import type { Logger } from 'pino';
import type { Lifetime } from '../lifetime.js';

const protocols = ['http/protobuf', 'http/json'] as const;
export type Protocol = (typeof protocols)[number];

/** Exports spans until the command ends, if the standard variables ask for it. Otherwise the SDK is not even loaded. */
export async function startTelemetry(log: Logger, { defer }: Pick<Lifetime, 'defer'>): Promise<void> {
  const protocol = chosenProtocol(process.env, log);
  if (protocol) defer(await (await import('./export-spans.js')).exportSpans(protocol, log));
}

/** A platform often sets these variables for all its programs, so one that cannot be followed stops nothing. */
function chosenProtocol(env: NodeJS.ProcessEnv, log: Logger): Protocol | undefined {
  const read = (name: string): string | undefined => env[name]?.trim().toLowerCase() || undefined;
  const ofExporter = (name: string) => read(`OTEL_EXPORTER_OTLP_TRACES_${name}`) ?? read(`OTEL_EXPORTER_OTLP_${name}`);
  const exporters = read('OTEL_TRACES_EXPORTER') ?? (ofExporter('ENDPOINT') ? 'otlp' : 'none');
  if (exporters === 'none' || read('OTEL_SDK_DISABLED') === 'true') return undefined;

  const given = ofExporter('PROTOCOL') ?? protocols[0];
  const protocol = protocols.find((each) => each === given);
  if (!exporters.split(/\s*,\s*/).includes('otlp')) {
    log.warn(`No spans are exported: OTEL_TRACES_EXPORTER is "${exporters}". Set it to "otlp".`);
    return undefined;
  }
  if (!protocol) {
    log.warn(
      `No spans are exported: Caseline does not speak "${given}". Set OTEL_EXPORTER_OTLP_PROTOCOL to ` +
        `${protocols.join(' or ')}, and the endpoint to the collector's HTTP port, usually 4318.`,
    );
  }
  return protocol;
}
