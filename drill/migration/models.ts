import { model } from '../../test/engine/model-builder.js';

const counting = { 'camunda:topic': 'count' };

export const before = model('lease')
  .userTask('review')
  .parallel('fork')
  .userTask('sign')
  .parallel('join')
  .catchEvent('cool-off', { date: '${dueAt}' })
  .userTask('close')
  .end()
  .from('fork')
  .receiveTask('deposit')
  .to('join');

export const mapping = { review: 'assess', sign: 'countersign', join: 'both', 'cool-off': 'pause' };

/** It has two steps more, its flows have other ids, and a timer that was set anew in it would fire at once. */
export const after = model('lease')
  .userTask('assess')
  .parallel('fork')
  .receiveTask('deposit')
  .parallel('both')
  .serviceTask('audit', counting)
  .catchEvent('pause', { duration: 'PT0S' })
  .userTask('close')
  .serviceTask('notify', counting)
  .end()
  .from('fork')
  .userTask('countersign')
  .to('both');
