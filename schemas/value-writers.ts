import avro from 'avsc';
import { Compile } from 'typebox/schema';
import { inWireFormat, type RegisteredSchema } from './codec.js';

/** Gives a value's bytes in the Confluent wire format. Throws if the value does not fit, and names the field. */
export type ValueWriter = (value: unknown) => Buffer;

/** For another team's schema. Throws if that cannot be compiled. */
export function writerOf(id: number, { language, texts }: RegisteredSchema): ValueWriter {
  const write = (language === 'AVRO' ? avroWriterOf : jsonWriterOf)(texts.map((text) => JSON.parse(text)));
  return (value) => inWireFormat(id, write(value));
}

function avroWriterOf(schemas: avro.Schema[]): ValueWriter {
  const registry = {};
  const type = schemas.map((schema) => avro.Type.forSchema(schema, { registry })).at(-1) as avro.Type;
  return (value) => {
    // avsc would drop a misspelt field without a word, and send its default.
    type.isValid(value, { noUndeclaredFields: true, errorHook: refuseAvro });
    return type.toBuffer(value);
  };
}

function refuseAvro(path: string[], value: unknown, type: avro.Type): never {
  const place = ['value', ...path].join('.');
  const fields = type instanceof avro.types.RecordType ? type.fields.map(({ name }) => name) : undefined;
  const stray = fields && typeof value === 'object' && Object.keys(value ?? {}).find((name) => !fields.includes(name));
  throw new Error(stray ? `${place} may not have "${stray}"` : `${place} must be ${type.name ?? JSON.stringify(type)}`);
}

function jsonWriterOf(schemas: { $id?: string }[]): ValueWriter {
  const referred = Object.fromEntries(schemas.flatMap((schema) => (schema.$id ? [[schema.$id, schema]] : [])));
  const validator = Compile(referred, schemas.at(-1) as object);
  return (value) => {
    const text = JSON.stringify(value);
    const plain = JSON.parse(text);
    if (validator.Check(plain)) return Buffer.from(text);
    const [, errors] = validator.Errors(plain);
    throw new Error(
      errors.map((error) => `value${error.instancePath.replaceAll('/', '.')} ${error.message}`).join('; '),
    );
  };
}
