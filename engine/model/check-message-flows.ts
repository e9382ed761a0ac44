import type { Failure } from '../contract.js';
import type { Findings } from './findings.js';
import type { Model } from './model.js';
import { isExpression } from './setting.js';
import { childrenNamed, reference, type XmlElement } from './xml.js';

/** A message flow is only a drawing: a message finds its catcher by its name. */
export function checkMessageFlows(definitions: XmlElement, models: readonly Model[], findings: Findings): void {
  const thrown = new Map(models.flatMap(({ needs }) => [...needs.thrownMessages]));
  const caught = new Map<string, string>();
  for (const element of models.flatMap(({ elements }) => [...elements.values()])) {
    if ('event' in element && element.event.kind === 'message') caught.set(element.id, element.event.source);
  }
  for (const flow of childrenNamed(definitions, 'collaboration').flatMap((each) =>
    childrenNamed(each, 'messageFlow'),
  )) {
    const [source = '', target = ''] = [reference(flow, 'sourceRef'), reference(flow, 'targetRef')];
    const [sent, awaited] = [thrown.get(source), caught.get(target)];
    if (sent && awaited && sent !== awaited && !isExpression(sent) && !isExpression(awaited)) {
      findings.warn(source, namesDiffer(source, sent, target, awaited));
    }
  }
}

const namesDiffer = (source: string, sent: string, target: string, awaited: string): Failure => ({
  code: 'MESSAGE_NAMES_DIFFER',
  message: `"${source}" sends the message "${sent}", but its message flow leads to "${target}", which waits for "${awaited}".`,
  fix: 'Let both refer to the same message.',
});
