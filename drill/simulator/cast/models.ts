import {
  ASYNC_BEFORE,
  extensions,
  listener,
  type ModelBuilder,
  model,
  multiInstance,
  NON_INTERRUPTING,
  NOT_EXCLUSIVE,
  text,
} from '../../../test/engine/model-builder.js';
import type { Dice } from '../../../test/engine/random/dice.js';
import { randomModels } from '../../../test/engine/random/random-model.js';

/** What one seed deploys. */
export interface Repertoire {
  models: ModelBuilder[];
  /** The case types that people start. */
  types: string[];
  messages: string[];
  /** If everybody does their work, each case ends. A random model may wait for a condition, or loop, for ever. */
  mustEnd: boolean;
}

export function repertoireOf(dice: Dice): Repertoire {
  const mustEnd = dice.oneIn(6);
  const models = mustEnd ? [tangle(), saga()] : busyModels(dice);
  const types = mustEnd ? ['tangle', 'saga'] : ['main', 'main', 'main', 'called'];
  if (!mustEnd) {
    for (const { attributes } of models) if (dice.oneIn(6)) attributes['caseline:lock'] = 'none';
    if (dice.oneIn(4)) models.push(model('mailed').startsOn({ message: 'open' }).call('call', 'called', passAll));
    if (dice.oneIn(6)) models.push(model('timed').startsOn({ cycle: 'R2/PT30M' }).serviceTask('queued'));
  }
  const names = models.flatMap((each) => [...each.xml().matchAll(/<message id="\w+" name="([^"]+)"/g)]);
  return { models, types, messages: ['stray', ...names.map(([, name]) => `${name}`)], mustEnd };
}

/** A model with no automatic task gives the workers nothing to get wrong. */
function busyModels(dice: Dice): ModelBuilder[] {
  const models = randomModels(dice);
  return /<(service|send|businessRule)Task /.test(`${models[0]?.xml()}`) ? models : busyModels(dice);
}

const passAll = extensions('<camunda:in variables="all"/>');

// Two models that crowd the case lock more than a random one is likely to.

function tangle(): ModelBuilder {
  const drawn = model('tangle')
    .parallel('fork')
    .userTask('review')
    .exclusive('check')
    .when('${n >= 0}')
    .userTask('sign');
  drawn.boundary('withdrawn', 'review', { message: 'withdraw' }).serviceTask('refund');
  drawn.from('fork').serviceTask('charge').inlineTask('book').inlineTask('mail');
  drawn.boundary('stopped', 'charge', { message: 'stop' }).userTask('call');
  drawn.boundary('declined', 'charge', { error: 'A' }).end('refused');
  drawn.boundary('nudged', 'charge', { message: 'nudge' }, NON_INTERRUPTING).serviceTask('remind');
  drawn.from('fork').serviceTask('score', { 'caseline:lock': 'none' }).receiveTask('photo');
  drawn.task('later', { ...ASYNC_BEFORE, ...NOT_EXCLUSIVE }).serviceTask('archive', { 'camunda:jobPriority': '-1' });
  drawn.from('fork').catchEvent('due', { duration: 'PT0S' }).userTask('audit');
  return drawn;
}

function saga(): ModelBuilder {
  const twice = multiInstance({}, text('loopCardinality', '2'));
  function stage(inside: ModelBuilder): void {
    inside.serviceTask('eachOrder', {}, twice);
    inside.undoneBy('undoOrder', 'eachOrder', 'serviceTask', { 'camunda:type': 'external', 'camunda:topic': 'undo' });
    inside.userTask('eachVote', {}, twice).throwEvent('back', { compensate: null });
    inside.boundary('helped', 'eachVote', { escalation: 'A' }, NON_INTERRUPTING).inlineTask('page');
    inside.boundary('nudged', 'eachOrder', { message: 'nudge' }, NON_INTERRUPTING).serviceTask('remind');
  }
  const drawn = model('saga').parallel('fork').serviceTask('beside').from('fork');
  drawn.subProcess('stage', stage, {}, extensions(listener('end', { class: 'mail' }))).userTask('close');
  drawn.boundary('stopped', 'stage', { message: 'stop' }).serviceTask('refund');
  return drawn;
}
