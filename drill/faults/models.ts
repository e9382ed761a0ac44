import { model } from '../../test/engine/model-builder.js';

const step = { 'camunda:topic': 'step' };
const book = { 'camunda:topic': 'book' };

/** Their handlers are in project/. */
export const models = {
  plain: model('plain').serviceTask('step').end(),
  flaky: model('flaky').serviceTask('try', { 'camunda:topic': 'flaky' }).end(),
  ledger: model('ledger')
    .parallel('fork')
    .serviceTask('debit', book)
    .parallel('join')
    .end()
    .from('fork')
    .serviceTask('credit', book)
    .to('join'),
  review: model('review').userTask('decide').catchEvent('cool-off', { duration: 'PT1S' }).end(),
  invoice: model('invoice').serviceTask('bill', step).catchEvent('paid', { message: 'paid' }).end(),
};

export type CaseType = keyof typeof models;
