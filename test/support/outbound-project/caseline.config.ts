// Binds tasks to the topics of a team that the test plays.
import { existsSync } from 'node:fs';
import { BpmnError, defineConfig, PermanentFailure } from 'caseline';

const team = `team.${process.env.CASELINE_NAMESPACE}`;
const value = ({ dossier }) => dossier.sent;

function unlessBroken() {
  if (existsSync(process.env.BROKEN_WHILE_THERE ?? '')) throw new Error('The mapping is broken.');
}

function result({ value }) {
  unlessBroken();
  if (value.refused) throw new BpmnError(value.refused, 'They refuse.', { reason: value.reason });
  if (value.failed) throw new PermanentFailure(value.failed);
  return { score: value.score };
}

export default defineConfig({
  inbound: {
    orders: {
      topic: `${team}.orders`,
      kind: 'start',
      name: 'ordered',
      windowHours: 1,
      title: () => unlessBroken() ?? null,
    },
  },
  outbound: {
    ask: { topic: `${team}.requests`, value, reply: { topic: `${team}.replies`, result } },
    tell: { topic: `${team}.news`, value, headers: ({ elementId }) => ({ element: elementId }) },
    'tell-event': { topic: `${team}.news`, value, key: ({ businessKey }) => businessKey, cloudEvent: { type: 'told' } },
    'tell-avro': { topic: `${team}.news`, value, encoding: 'avro' },
    'tell-json': { topic: `${team}.news`, value, encoding: 'json-schema', subject: `${team}.json` },
    'tell-nobody': { topic: `${team}.later`, value },
  },
});
