/** Modellers break names into lines to fit their boxes. */
export const nameIn = (node: Element): string | undefined =>
  node.getAttribute('name')?.replace(/\s+/g, ' ').trim() || undefined;

export const processesIn = (xml: string): Element[] => [
  ...new DOMParser().parseFromString(xml, 'application/xml').getElementsByTagNameNS('*', 'process'),
];

/** All that is in one process of a file, at any depth. */
export function elementsOf(xml: string, type: string): Element[] {
  const process = processesIn(xml).find(({ id }) => id === type);
  return [...(process?.getElementsByTagNameNS(process.namespaceURI, '*') ?? [])];
}
