import type { JsonSchema } from '../contracts/contract.js';
import { Names, objectOf, refTo } from '../contracts/definitions.js';
import { type Complex, type Field, type Shape, textKey, typeKey } from './shape.js';

/** The JSON Schemas of shapes. Every complex one becomes a definition, since any may hold itself. */
export class ShapeSchemas {
  readonly #names = new Names();
  readonly #nameOf = new Map<Complex, string>();
  readonly #shapeOf = new Map<string, Complex>();

  readonly define = (name: string): JsonSchema => this.inline(this.#shapeOf.get(name) as Complex);

  inline({ name, isDerived, text, fields, isOpen }: Complex): JsonSchema {
    const schema = objectOf([
      ...(name && isDerived ? [{ name: typeKey, schema: { const: name.local }, isRequired: false }] : []),
      ...(text ? [{ name: textKey, schema: text.schema, isRequired: true }] : []),
      ...fields.map((field) => ({ name: field.key, schema: this.of(field), isRequired: field.isRequired })),
    ]);
    return isOpen ? { ...schema, additionalProperties: true } : schema;
  }

  of({ name, shape, isNillable, isList, isRequired }: Field): JsonSchema {
    const choices = [...this.#choicesFor(shape(), name), ...(isNillable ? [{ type: 'null' }] : [])];
    const one = choices.length > 1 ? { anyOf: choices } : (choices[0] ?? {});
    return isList ? { type: 'array', items: one, ...(isRequired && { minItems: 1 }) } : one;
  }

  #choicesFor(shape: Shape, elementName: string): JsonSchema[] {
    if (shape.kind === 'simple') return [shape.schema];
    const concrete = [shape, ...shape.subtypes()].filter(({ isAbstract }) => !isAbstract);
    return (concrete.length > 0 ? concrete : [shape]).map((each) => {
      const name = this.#nameOf.get(each) ?? this.#names.take(each.name?.local ?? elementName);
      this.#nameOf.set(each, name);
      this.#shapeOf.set(name, each);
      return refTo(name);
    });
  }
}
