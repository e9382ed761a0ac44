// Makes sdk/client/operations.generated.ts from the OpenAPI document. A test keeps it fresh.
import { comment, literal, member, union } from '../cli/types/syntax.js';

const namedFilters =
  "[named: `${'label' | 'people' | 'atLeast' | 'atMost' | 'above' | 'below'}.${string}`]: string | number | string[] | undefined;";

export function clientTypes(document): string {
  /** The schemas that have a title. */
  const named = new Map<string, string>();

  function typeOf(schema): string {
    if (!schema.title) return shapeOf(schema);
    if (!named.has(schema.title)) named.set(schema.title, shapeOf(schema));
    return schema.title;
  }

  function shapeOf(schema): string {
    if (schema.anyOf) return schema.anyOf.map(typeOf).join(' | ');
    if (schema.enum) return schema.enum.map(literal).join(' | ');
    if (schema.type === 'array') return `(${typeOf(schema.items)})[]`;
    if (schema.type !== 'object') return schema.type?.replace('integer', 'number') ?? 'Json';
    const values = [schema.additionalProperties, ...Object.values(schema.patternProperties ?? {})].find(Boolean);
    if (values === true) return 'JsonObject';
    return values ? `Record<string, ${typeOf(values)}>` : `{\n${fieldsOf(schema).join('\n')}\n}`;
  }

  const fieldsOf = ({ properties = {}, required = [] }) =>
    Object.entries(properties).map(([name, schema]) =>
      field(name, schema.description, required.includes(name), typeOf(schema)),
    );

  function inputOf({ parameters = [], requestBody }, isList: boolean): string {
    const given = parameters.filter((parameter) => parameter.in !== 'header');
    const fields = [
      ...given.map(({ name, description, required, schema }) => {
        const type = schema.type === 'array' ? `${typeOf(schema.items)} | ${typeOf(schema)}` : typeOf(schema);
        return field(name, description, required && schema.default === undefined, type);
      }),
      ...fieldsOf(requestBody?.content['application/json']?.schema ?? {}),
      ...(isList ? [namedFilters] : []),
    ];
    return fields.length > 0 ? `{\n${fields.join('\n')}\n}` : 'Record<never, never>';
  }

  /** Of a union, the first is the usual answer, and the others are those to `Prefer: wait`. */
  function repliesOf({ responses }): string {
    const schemas = Object.entries(responses).flatMap(
      ([status, { content }]) => (status < '300' && content['application/json']?.schema) || [],
    );
    const [first, ...waited] = schemas[0]?.anyOf ?? [];
    if (first) return `reply: ${typeOf(first)};\nwaited: ${union(waited.map(typeOf))};`;
    return `reply: ${union(schemas.map(typeOf))};`;
  }

  const operations = Object.entries(document.paths)
    .filter(([path]) => path.startsWith('/v1/'))
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => {
        const isList = operation.parameters?.some(({ name }) => name === 'after');
        const route = [method.toUpperCase(), path, ...(isList ? ['list'] : [])];
        const type = `{\ninput: ${inputOf(operation, isList)};\n${repliesOf(operation)}\n}`;
        return {
          name: operation.operationId,
          route,
          declaration: field(operation.operationId, `${operation.summary}.`, true, type),
        };
      }),
    );

  return [
    '// Generated from the OpenAPI document by "npm run generate". Do not edit.',
    'export type Json = null | boolean | number | string | Json[] | JsonObject;',
    'export interface JsonObject { [name: string]: Json }',
    ...[...named].sort().map(([name, shape]) => `export type ${name} = ${shape};`),
    `export interface Operations {\n${operations.map(({ declaration }) => declaration).join('\n')}\n}`,
    `/** @internal */\nexport const routes: Record<keyof Operations, [method: string, path: string, kind?: 'list']> = {\n${operations.map(({ name, route }) => `${name}: ${JSON.stringify(route)},`).join('\n')}\n};`,
  ].join('\n\n');
}

const field = (name: string, description: string | undefined, isRequired: boolean, type: string): string =>
  comment(description) + member(name, type, !isRequired);
