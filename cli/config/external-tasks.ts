import Type from 'typebox';
import type { TypeName } from '../../store/external/external.types.js';
import { exactly } from './shapes.js';

const typeNames: string[] = [
  'String',
  'Boolean',
  'Short',
  'Integer',
  'Long',
  'Double',
  'Date',
  'Json',
  'Xml',
  'Bytes',
] satisfies TypeName[];

const VariableType = Type.Refine(
  Type.String(),
  (name) => typeNames.includes(name) || name.includes('.'),
  () => `must be one of ${typeNames.join(', ')}, or the full name of a Java class`,
);

export const ExternalTaskShape = Type.Object(
  { variables: Type.Optional(Type.Record(Type.String(), VariableType)) },
  exactly,
);
