import type { Finding, Model } from '../../engine/index.js';
import type { Catcher, FlowNode, NamedEvent } from '../../engine/model/model.js';
import { isExpression } from '../../engine/model/setting.js';
import { didYouMean } from '../../sdk/nearest-name.js';
import type { Project } from '../project.js';

const nouns = { message: 'message', signal: 'signal', start: 'case type' };

/** The inbound bindings whose constant name nothing in the models answers to. */
export function unheardBindings({ config }: Project, models: Model[]): Finding[] {
  const nodes = models.flatMap(({ elements }) => [...elements.values()]).flatMap((node) => [node, ...node.catchers]);
  const events = nodes.filter(isCatcher).map(({ event }) => event);
  const namesOf = (kind: NamedEvent['kind']) => events.flatMap((event) => (event.kind === kind ? event.source : []));
  const names = { message: namesOf('message'), signal: namesOf('signal'), start: models.map(({ id }) => id) };

  return Object.entries(config.inbound ?? {}).flatMap(([binding, { kind, name }]) => {
    if (typeof name !== 'string') return [];
    const kinds = typeof kind === 'function' ? (['message', 'signal', 'start'] as const) : [kind ?? 'message'];
    const known = kinds.flatMap((each) => names[each]);
    if (known.includes(name) || known.some(isExpression)) return [];
    return {
      elementId: null,
      code: 'NAME_NOT_IN_MODELS',
      message: `inbound.${binding} names "${name}", and no model here has such a ${kinds.map((each) => nouns[each]).join(' or ')}.${didYouMean(name, known)}`,
      fix: 'Correct its "name" or its "kind", unless the model is deployed from elsewhere.',
    };
  });
}

const isCatcher = (node: FlowNode): node is Catcher => 'interrupts' in node;
