/** An element of the XML, as bpmn-moddle has it. */
export interface Node {
  $type: string;
  $parent?: Node;
  $instanceOf(type: string): boolean;
  get<Value = string | undefined>(name: string): Value;
}

export type Changes = Record<string, unknown>;

/** Changes the model in ways that can be undone. */
export interface Pen {
  create(type: string, properties: Changes, parent: Node): Node;
  /** All at once, as one step to undo. */
  update(...changes: [Node, Changes][]): void;
}

export const is = (node: Node | undefined, ...types: string[]): boolean =>
  types.some((type) => node?.$instanceOf(type));

export const extensionOf = (node: Node, type: string): Node | undefined =>
  node
    .get<Node | undefined>('extensionElements')
    ?.get<Node[]>('values')
    .find((each) => is(each, type));

/** Sets properties of an extension element, which is made if there is none. */
export function updateExtension(pen: Pen, node: Node, type: string, changes: Changes): void {
  const extension = extensionOf(node, type);
  if (extension) {
    pen.update([extension, changes]);
    return;
  }
  const holder = node.get<Node | undefined>('extensionElements') ?? pen.create('bpmn:ExtensionElements', {}, node);
  pen.update(
    [node, { extensionElements: holder }],
    [holder, { values: [...holder.get<Node[]>('values'), pen.create(type, changes, holder)] }],
  );
}

export function removeExtension(pen: Pen, node: Node, type: string): void {
  const holder = node.get<Node | undefined>('extensionElements');
  if (holder) pen.update([holder, { values: holder.get<Node[]>('values').filter((each) => !is(each, type)) }]);
}
