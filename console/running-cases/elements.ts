import { useMemo } from 'react';
import { elementsOf, nameIn } from '../data/bpmn.js';
import { once, useRead } from '../data/reads.js';

/** An element, or a flow into a join, as a list offers it. */
export interface Choice {
  value: string;
  label: string;
  kind: string;
}

const flowNode = /Task$|^task$|Event$|Gateway$|[sS]ubProcess$|^transaction$|^callActivity$/;

const idOf = (node: Element): string => node.getAttribute('id') ?? '';

function labelOf(node: Element): string {
  const name = nameIn(node);
  return name ? `${name} (${idOf(node)})` : idOf(node);
}

function choicesIn(xml: string, type: string): Choice[] {
  const all = elementsOf(xml, type);
  const flows = all.filter(({ localName }) => localName === 'sequenceFlow');
  return all
    .filter(({ localName }) => flowNode.test(localName))
    .flatMap((node) => {
      const own = { value: idOf(node), label: labelOf(node), kind: node.localName };
      if (!/^(parallel|inclusive)Gateway$/.test(own.kind)) return own;
      const incoming = flows.filter((flow) => flow.getAttribute('targetRef') === own.value);
      const intoJoin = (incoming.length > 1 ? incoming : []).map((flow) => ({
        value: idOf(flow),
        label: `From ${flow.getAttribute('sourceRef')} into ${own.value} (${idOf(flow)})`,
        kind: flow.localName,
      }));
      return [own, ...intoJoin];
    });
}

/** Undefined until the model is read. */
export function useChoices(type: string, version: number): Choice[] | undefined {
  const xml = useRead('getModelFiles', { type, version }, once).data?.files[0]?.text;
  return useMemo(() => (xml === undefined ? undefined : choicesIn(xml, type)), [xml, type]);
}
