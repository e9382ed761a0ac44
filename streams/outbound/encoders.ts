import { DiagnosedFailure } from '../../engine/handler-errors.js';
import type { Registry } from '../../schemas/registry.js';
import { type ValueWriter, writerOf } from '../../schemas/value-writers.js';
import type { OutboundBinding } from './binding.types.js';

/** Throws a `DiagnosedFailure`. */
export type Encoder = (value: unknown) => Promise<Buffer>;

const languages = { avro: 'AVRO', 'json-schema': 'JSON' };
const freshForMs = 60_000;

export function encoderFor(binding: OutboundBinding, registry: Pick<Registry, 'latestOf'>): Encoder {
  const { topic, encoding = 'json', subject = `${topic}-value` } = binding;
  if (encoding === 'json') return async (value) => Buffer.from(JSON.stringify(value));
  const latest = new LatestWriter(registry, subject, languages[encoding]);

  return async (value) => {
    const known = await latest.get();
    try {
      return known(value);
    } catch {
      // The owner may just have registered a version that takes it.
    }
    const write = await latest.refresh();
    try {
      return write(value);
    } catch (error) {
      const failure = {
        code: 'VALUE_NOT_IN_SCHEMA',
        message: `The value does not fit the latest schema of subject ${subject}: ${(error as Error).message}.`,
        fix: 'Correct the dossier, or "value" in the binding. Then retry the incident.',
      };
      throw new DiagnosedFailure(failure, { permanent: true });
    }
  };
}

/** Follows a subject's latest version. While the registry cannot be asked, the last one known serves on. */
class LatestWriter {
  readonly #registry: Pick<Registry, 'latestOf'>;
  readonly #subject: string;
  readonly #language: string;
  #known: ValueWriter | undefined;
  #asking: Promise<ValueWriter> | undefined;
  #freshUntil = 0;

  constructor(registry: Pick<Registry, 'latestOf'>, subject: string, language: string) {
    this.#registry = registry;
    this.#subject = subject;
    this.#language = language;
  }

  async get(): Promise<ValueWriter> {
    return this.#known && performance.now() < this.#freshUntil ? this.#known : this.refresh();
  }

  refresh(): Promise<ValueWriter> {
    this.#asking ??= this.#ask().finally(() => {
      this.#asking = undefined;
    });
    return this.#asking;
  }

  async #ask(): Promise<ValueWriter> {
    try {
      this.#known = this.#compile(await this.#registry.latestOf(this.#subject));
    } catch (error) {
      if (error instanceof DiagnosedFailure) throw error;
      const { message } = error as Error;
      const fix = 'Retry the incident when the registry answers.';
      if (!this.#known)
        throw new DiagnosedFailure({ code: 'REGISTRY_UNAVAILABLE', message, fix }, { permanent: false });
    }
    this.#freshUntil = performance.now() + freshForMs;
    return this.#known;
  }

  #compile(latest: Awaited<ReturnType<Registry['latestOf']>>): ValueWriter {
    try {
      if (!latest) throw new Error('the registry has no such subject');
      if (latest.language !== this.#language) throw new Error(`its latest schema is ${latest.language}`);
      return writerOf(latest.id, latest);
    } catch (error) {
      const failure = {
        code: 'SUBJECT_NOT_USABLE',
        message: `No ${this.#language} value can be written under subject ${this.#subject}: ${(error as Error).message}.`,
        fix: 'Have its owner register the schema, or correct "subject" or "encoding" in the binding. Then retry the incident.',
      };
      throw new DiagnosedFailure(failure, { permanent: false });
    }
  }
}
