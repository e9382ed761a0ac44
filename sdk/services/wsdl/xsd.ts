import { addUnder } from '../../../engine/groups.js';
import { UnusableContract } from '../contracts/contract.js';
import { fileNamedIn } from '../contracts/contract-file.js';
import { schemasIn } from './load-wsdl.js';
import { type Complex, type Field, type Shape, type Simple, textKey } from './shape.js';
import { anything, builtIn, fixedTo, restricted } from './simple-types.js';
import { childOf, childrenOf, expanded, localPart, resolved, type XmlNode } from './xml-tree.js';

const builtInUri = /^{http:\/\/(www\.w3\.org\/\d+\/XMLSchema|schemas\.xmlsoap\.org\/soap\/encoding\/)}/;

/** A part of a schema, with the schema that it is in and the namespace that it has there. */
interface Part {
  node: XmlNode;
  schema: XmlNode;
  uri: string;
}

/** What the groups around an element make of it. */
type Occurrence = Pick<Field, 'isRequired' | 'isList' | 'round'>;

const once: Occurrence = { isRequired: true };
const isSet = (node: XmlNode, name: string): boolean => ['true', '1'].includes(node.attributes.get(name) ?? '');
const derivationOf = (type: XmlNode): XmlNode | undefined =>
  childOf(childOf(type, 'complexContent', 'simpleContent'), 'extension', 'restriction');

/** The XML Schemas of one contract. */
export class Xsd {
  /** By kind and expanded name. */
  readonly #declared = new Map<string, Part>();
  readonly #shapes = new Map<XmlNode, Shape>();
  readonly #derivedFrom = new Map<XmlNode, Part[]>();

  constructor(trees: ReadonlyMap<string, XmlNode>) {
    for (const [file, root] of trees) {
      for (const schema of schemasIn(root))
        this.#declare(trees, file, schema, schema.attributes.get('targetNamespace') ?? '');
    }
    for (const part of this.#declared.values()) {
      const derivation = derivationOf(part.node);
      const base = derivation && this.#find('type', { ...part, node: derivation }, 'base')?.node;
      if (base) addUnder(this.#derivedFrom, base, part);
    }
  }

  /** A top-level element, by its expanded name. */
  element(name: string): Field {
    const part = this.#declared.get(`element ${name}`);
    if (!part) throw undeclared('element', name);
    return this.#field(part, once);
  }

  /** The field for a `<part>` of a message. */
  partOfMessage(node: XmlNode): Field {
    const element = node.attributes.get('element');
    return element ? this.element(resolved(node, element)) : this.#field({ node, schema: node, uri: '' }, once);
  }

  #declare(trees: ReadonlyMap<string, XmlNode>, file: string, schema: XmlNode, uri: string): void {
    for (const node of schema.children) {
      const kind = node.name.replace(/^(complex|simple)Type$/, 'type');
      const name = node.attributes.get('name');
      if (name) this.#declared.set(`${kind} ${expanded(uri, name)}`, { node, schema, uri });
    }
    // A schema with no namespace takes that of the one that includes it.
    for (const { attributes } of uri ? childrenOf(schema, 'include') : []) {
      const path = fileNamedIn(file, attributes.get('schemaLocation') ?? '');
      const included = trees.get(path);
      if (included && !included.attributes.has('targetNamespace')) this.#declare(trees, path, included, uri);
    }
  }

  #find(kind: string, { node, uri }: Part, attribute: string): Part | undefined {
    const name = resolved(node, node.attributes.get(attribute) ?? '');
    return (
      this.#declared.get(`${kind} ${expanded(name.startsWith('{') ? '' : uri, name)}`) ??
      this.#declared.get(`${kind} ${name}`)
    );
  }

  #referredBy(part: Part): Part {
    const found = this.#find(part.node.name, part, 'ref');
    if (!found) throw undeclared(part.node.name, part.node.attributes.get('ref'));
    return found;
  }

  /** The type that an attribute of the node names, or that the node holds. */
  #typeOf(part: Part, attribute: string): Shape {
    const { node } = part;
    const inline = childOf(node, 'complexType', 'simpleType');
    const name = node.attributes.get(attribute);
    if (!name) return inline ? this.#shape({ ...part, node: inline }) : anything;
    if (builtInUri.test(resolved(node, name))) return builtIn(localPart(name));
    const found = this.#find('type', part, attribute);
    if (!found) throw undeclared('type', name);
    return this.#shape(found);
  }

  #shape(part: Part): Shape {
    const shape =
      this.#shapes.get(part.node) ?? (part.node.name === 'simpleType' ? this.#simple(part) : this.#complex(part));
    this.#shapes.set(part.node, shape);
    return shape;
  }

  /** A list or a union is taken as its text. */
  #simple(part: Part): Simple {
    const node = childOf(part.node, 'restriction');
    const base = node && this.#typeOf({ ...part, node }, 'base');
    return node && base?.kind === 'simple' ? restricted(base, node) : builtIn('string');
  }

  #complex(part: Part): Shape {
    const { node, uri } = part;
    const derivation = derivationOf(node);
    const base = derivation && this.#typeOf({ ...part, node: derivation }, 'base');
    const parent = base?.kind === 'complex' ? base : undefined;
    const isExtension = derivation?.name === 'extension';
    const own = this.#contentOf({ ...part, node: derivation ?? node }, once);
    const inherited = parent?.fields.filter(({ isAttribute }) => isExtension || isAttribute) ?? [];
    const text = childOf(node, 'simpleContent') && base?.kind === 'simple' ? base : parent?.text;
    const local = node.attributes.get('name');
    return {
      kind: 'complex',
      name: local ? { uri, local } : undefined,
      isAbstract: isSet(node, 'abstract'),
      isDerived: !!local && !!parent,
      fields: withKeys([...inherited, ...own.filter((each) => each !== 'any')], !!text),
      text,
      isOpen: own.includes('any') || (isExtension && parent?.isOpen),
      subtypes: () =>
        (this.#derivedFrom.get(node) ?? [])
          .map((derived) => this.#shape(derived) as Complex)
          .flatMap((subtype) => [subtype, ...subtype.subtypes()]),
    };
  }

  #contentOf(parent: Part, around: Occurrence): (Field | 'any')[] {
    const isChoice =
      parent.node.name === 'choice' &&
      childrenOf(parent.node, 'element', 'sequence', 'choice', 'group', 'any').length > 1;
    return parent.node.children.flatMap((node): (Field | 'any')[] => {
      const part = { ...parent, node };
      const most = node.attributes.get('maxOccurs') ?? '1';
      if (most === '0' || node.attributes.get('use') === 'prohibited') return [];
      const occurrence = {
        isRequired: around.isRequired && !isChoice && node.attributes.get('minOccurs') !== '0',
        isList: around.isList || most !== '1',
        round: around.round ?? (most !== '1' && ['sequence', 'group'].includes(node.name) ? node : undefined),
      };
      switch (node.name) {
        case 'any':
          return ['any'];
        case 'element':
          return this.#element(part, occurrence);
        case 'attribute':
          return [this.#attribute(part)];
        case 'group':
        case 'attributeGroup':
          return this.#contentOf(this.#referredBy(part), occurrence);
        case 'sequence':
        case 'choice':
        case 'all':
          return this.#contentOf(part, occurrence);
        default:
          return [];
      }
    });
  }

  #element(part: Part, occurrence: Occurrence): (Field | 'any')[] {
    const ref = part.node.attributes.get('ref');
    if (!ref) return [this.#field(part, occurrence)];
    // As a .NET data set brings its own <xs:schema>.
    if (builtInUri.test(resolved(part.node, ref))) return ['any'];
    const target = this.#referredBy(part);
    // Other elements stand in for an abstract one.
    return [isSet(target.node, 'abstract') ? 'any' : this.#field(target, occurrence)];
  }

  #attribute(part: Part): Field {
    const { attributes, prefixes } = part.node;
    const occurrence = { isRequired: attributes.get('use') === 'required' };
    const ref = attributes.get('ref');
    const target = ref ? this.#find('attribute', part, 'ref') : part;
    if (target) return { ...this.#field(target, occurrence), isAttribute: true };
    // Such as xml:lang, whose schema nobody includes.
    const [name, uri = ''] = [localPart(`${ref}`), prefixes[`${ref}`.split(':')[0] ?? '']];
    return { key: name, name, uri, isAttribute: true, ...occurrence, shape: () => builtIn('string') };
  }

  #field(part: Part, occurrence: Occurrence): Field {
    const { node, schema, uri } = part;
    const name = node.attributes.get('name') ?? '';
    const form = node.attributes.get('form') ?? schema.attributes.get(`${node.name}FormDefault`);
    const isQualified =
      form === 'qualified' || this.#declared.get(`${node.name} ${expanded(uri, name)}`)?.node === node;
    const shape = (): Shape => fixedTo(node.attributes.get('fixed'), this.#typeOf(part, 'type'));
    return { key: name, name, uri: isQualified ? uri : '', ...occurrence, isNillable: isSet(node, 'nillable'), shape };
  }
}

/** An element that several branches of a choice name is one field. An attribute yields its name to an element, and gets an `@`. */
function withKeys(fields: Field[], hasText: boolean): Field[] {
  const elements = new Set(fields.filter(({ isAttribute }) => !isAttribute).map(({ name }) => name));
  if (hasText) elements.add(textKey);
  const keyed = new Map<string, Field>();
  for (const field of fields) {
    const key = field.isAttribute && elements.has(field.name) ? `@${field.name}` : field.name;
    const earlier = field.isAttribute ? undefined : keyed.get(key);
    const isList = field.isList || earlier?.isList || earlier?.isRequired;
    keyed.set(key, { ...field, key, isList, isRequired: field.isRequired || !!earlier?.isRequired });
  }
  return [...keyed.values()];
}

const undeclared = (kind: string, name?: string): UnusableContract =>
  new UnusableContract(`the ${kind} ${name} is declared in none of its schemas. Import the file that has it.`);
