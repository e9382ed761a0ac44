import type { Json, Variables } from '../../../engine/json.js';
import { isObject, ownValue, pointerTo } from '../../../engine/json-values.js';
import { Unfit } from '../contracts/contract.js';
import { type Complex, type Field, instanceUri, textKey, typeKey } from './shape.js';

const decimal = new Intl.NumberFormat('en', { useGrouping: false, maximumSignificantDigits: 21 });

/**
 * Every name that it writes comes from the contract, and every value is escaped. The writer of `soap` is not used, because it
 * takes names from the data, and lets `$xml`, `_xml` and text that looks like CDATA through as markup.
 */
export class XmlWriter {
  readonly #prefixes = new Map([['http://www.w3.org/XML/1998/namespace', 'xml']]);

  /** For the root element, once all is written. */
  get declarations(): string {
    const declared = [...this.#prefixes].filter(([, prefix]) => prefix !== 'xml');
    return declared.map(([uri, prefix]) => ` xmlns:${prefix}="${escaped('', uri)}"`).join('');
  }

  element(field: Field, value: Json, path: string): string {
    const tag = this.#nameOf(field.uri, field.name);
    if (value === null) return `<${tag} ${this.#nameOf(instanceUri, 'nil')}="true"/>`;
    const declared = field.shape();
    if (declared.kind === 'simple') return `<${tag}>${escaped(path, value)}</${tag}>`;
    if (!isObject(value)) throw new Unfit(`${path} must be an object`);

    const subtype = value[typeKey] ? declared.subtypes().find(({ name }) => name?.local === value[typeKey]) : undefined;
    const shape = subtype ?? declared;
    if (shape.isAbstract) throw new Unfit(`${path} must name its type in "${typeKey}"`);
    const attributes = shape.fields.flatMap(({ isAttribute, key, uri, name }) => {
      const given = isAttribute ? ownValue(value, key) : undefined;
      return given === undefined ? [] : [` ${this.#nameOf(uri, name)}="${escaped(pointerTo(path, key), given)}"`];
    });
    if (subtype?.name) {
      attributes.push(` ${this.#nameOf(instanceUri, 'type')}="${this.#nameOf(subtype.name.uri, subtype.name.local)}"`);
    }
    return `<${tag}${attributes.join('')}>${this.content(shape, value, path)}</${tag}>`;
  }

  content({ fields, text }: Complex, value: Variables, path: string): string {
    const known = new Set([typeKey, ...(text ? [textKey] : []), ...fields.map(({ key }) => key)]);
    const stray = Object.keys(value).find((key) => !known.has(key));
    if (stray !== undefined) throw new Unfit(`${pointerTo(path, stray).slice(0, 300)} is no field of this type`);
    if (text) return escaped(pointerTo(path, textKey), value[textKey] ?? '');

    const elements = fields.filter(({ isAttribute }) => !isAttribute);
    const written = elements.flatMap((field, position) => {
      const given = ownValue(value, field.key);
      const items = given === undefined ? [] : field.isList ? [given].flat() : [given];
      const place = field.round ? elements.findIndex(({ round }) => round === field.round) : position;
      const at = pointerTo(path, field.key);
      return items.map((item, index) => ({
        place,
        index,
        xml: this.element(field, item, field.isList ? `${at}/${index}` : at),
      }));
    });
    // A sequence that repeats as a whole goes a, b, a, b.
    written.sort((one, other) => one.place - other.place || one.index - other.index);
    return written.map(({ xml }) => xml).join('');
  }

  #nameOf(uri: string, name: string): string {
    if (!uri) return name;
    if (!this.#prefixes.has(uri)) this.#prefixes.set(uri, uri === instanceUri ? 'xsi' : `ns${this.#prefixes.size}`);
    return `${this.#prefixes.get(uri)}:${name}`;
  }
}

const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

function escaped(path: string, value: Json): string {
  if (typeof value === 'object') throw new Unfit(`${path} must be text, a number or a truth value`);
  const text = typeof value === 'number' && `${value}`.includes('e') ? decimal.format(value) : `${value}`;
  if (/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u.test(text)) {
    throw new Unfit(`${path} has a character that XML cannot hold`);
  }
  // A parser would turn a bare return into a newline, and in an attribute any of the three into a space.
  return text.replace(/[&<>"\t\n\r]/g, (character) => entities[character] ?? `&#${character.charCodeAt(0)};`);
}
