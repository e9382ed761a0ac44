import { readdirSync, readFileSync } from 'node:fs';

interface Field {
  name: string;
  type: Schema;
  doc?: string;
}

type Schema =
  | string
  | Schema[]
  | { type: 'record'; name: string; doc?: string; fields: Field[] }
  | { type: 'enum'; name: string; symbols: string[] }
  | { type: 'array'; items: Schema }
  | { type: 'map'; values: Schema }
  | { type: 'long' };

const primitives: Record<string, string> = { int: 'number', long: 'number', double: 'number', bytes: 'Buffer' };

/** The TypeScript types of the records in `schemas/*.avsc`, as avsc decodes them. */
export function avroTypes(): string {
  const declarations: string[] = [];
  const comment = (doc: string | undefined, indent = '') => (doc ? `${indent}/** ${doc} */\n` : '');

  function typeOf(schema: Schema): string {
    if (typeof schema === 'string') return primitives[schema] ?? schema;
    if (Array.isArray(schema)) return schema.map(typeOf).join(' | ');
    switch (schema.type) {
      case 'array':
        return `${typeOf(schema.items)}[]`;
      case 'map':
        return `Record<string, ${typeOf(schema.values)}>`;
      case 'enum':
        declarations.push(`export type ${schema.name} = '${schema.symbols.join("' | '")}';\n`);
        return schema.name;
      case 'record': {
        const fields = schema.fields.map(({ name, type, doc }) => `${comment(doc, '  ')}  ${name}: ${typeOf(type)};\n`);
        declarations.push(`${comment(schema.doc)}export interface ${schema.name} {\n${fields.join('')}}\n`);
        return schema.name;
      }
      default:
        return typeOf(schema.type);
    }
  }

  const files = readdirSync('schemas').filter((name) => name.endsWith('.avsc'));
  for (const file of files.sort()) typeOf(JSON.parse(readFileSync(`schemas/${file}`, 'utf8')));
  return ['// Made from the .avsc files by `npm run generate`. Do not edit.\n', ...declarations].join('\n');
}
