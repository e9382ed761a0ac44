import Type, { type TProperties, type TSchema } from 'typebox';
import type { Variables } from '../../engine/index.js';

// This folder has what readers get. One declaration gives the TypeScript type and the OpenAPI document.

export const Nullable = <Schema extends TSchema>(schema: Schema) => Type.Union([schema, Type.Null()]);
/** The title names it in the client, and in those that others generate from the OpenAPI document. */
export const titled = <Fields extends TProperties>(title: string, fields: Fields) => Type.Object(fields, { title });
export const Id = Type.String({ format: 'uuid' });
export const Time = Type.Unsafe<Date>(Type.String({ format: 'date-time' }));

export const Dossier = Type.Unsafe<Variables>(Type.Object({}, { additionalProperties: true }));

export const failureFields = {
  code: Type.String(),
  message: Type.String(),
  fix: Type.String(),
  stack: Type.Optional(Type.String()),
};
