import { defineConfig } from 'caseline';

const { UPSTREAM, DATED_FROM } = process.env;

export default defineConfig({
  inbound: {
    readings: {
      topic: `${UPSTREAM}.readings`,
      windowHours: 1,
      tombstones: true,
      filter: ({ headers }) => headers.test !== 'true',
      name: 'step',
      payload: ({ value, isTombstone }) => (isTombstone ? { n: 'gone' } : { n: value.reading.n }),
    },
    events: { topic: `${UPSTREAM}.events`, format: 'cloudevents' },
    absent: { topic: `${UPSTREAM}.absent`, from: 'latest', name: 'step' },
    latest: { topic: `${UPSTREAM}.history`, from: 'latest', name: 'step', correlationKey: () => 'latest' },
    dated: { topic: `${UPSTREAM}.history`, from: DATED_FROM, name: 'step', correlationKey: () => 'dated' },
  },
});
