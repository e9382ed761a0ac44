const bpmn = 'http://www.omg.org/spec/BPMN/20100524/MODEL';

/** A model that was written by hand has no picture, and gets one. */
export async function withLayout(xml: string): Promise<string> {
  if (/<(\w+:)?BPMNShape\b/.test(xml)) return xml;
  const { layoutProcess } = await import('bpmn-auto-layout');
  return layoutProcess(withFlowsAtTheirEnds(xml));
}

/** The layout follows `incoming` and `outgoing`, which BPMN lets a file leave out. */
function withFlowsAtTheirEnds(xml: string): string {
  const file = new DOMParser().parseFromString(xml, 'application/xml');
  const all = [...file.getElementsByTagNameNS(bpmn, '*')];
  const byId = new Map(all.map((element) => [element.getAttribute('id'), element]));
  for (const element of all) if (/^(incoming|outgoing)$/.test(element.localName)) element.remove();
  for (const [index, flow] of all.entries()) {
    if (flow.localName !== 'sequenceFlow') continue;
    flow.id ||= `flow-${index}`;
    for (const [end, name] of [
      ['sourceRef', 'outgoing'],
      ['targetRef', 'incoming'],
    ] as const) {
      byId
        .get(flow.getAttribute(end))
        ?.append(Object.assign(file.createElementNS(bpmn, name), { textContent: flow.id }));
    }
  }
  return new XMLSerializer().serializeToString(file);
}
