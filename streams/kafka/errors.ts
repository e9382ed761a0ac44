export class KafkaUnavailable extends Error {}
export class KafkaRefused extends Error {}

interface KafkaError extends Error {
  retriable?: boolean;
  errors?: KafkaError[];
}

/** The broker's name for an error, from under the layers that kafkajs wraps around it. */
export function errorTypeOf(error: unknown): string | undefined {
  const { type, cause } = error as { type?: string; cause?: unknown };
  return type ?? (cause ? errorTypeOf(cause) : undefined);
}

/** Tells an outage, which can be waited out, from a refusal. An error that is not Kafka's stays as it is. */
export function rethrowExplained(error: unknown): never {
  throw error instanceof Error && error.name.startsWith('KafkaJS') ? explained(error) : error;
}

function explained(error: KafkaError): Error {
  const inner = error.errors?.[0] ?? (error.cause as KafkaError | undefined);
  if (inner) return explained(inner);
  if (error.retriable) return new KafkaUnavailable(`Kafka is unavailable: ${error.message}`, { cause: error });
  return new KafkaRefused(
    `Kafka refused: ${error.message}. Check the CASELINE_KAFKA_* settings, or have an administrator apply "setup --print".`,
    { cause: error },
  );
}
