import { EVENT_SOURCE_PARTS, readEventSource } from '../model/read-event.js';
import type { Behaviour } from './behaviour.js';
import { type Catching, waitForEvent } from './wait-for-event.js';

export const intermediateCatchEvent: Behaviour<Catching<'intermediateCatchEvent'>> = {
  reads: EVENT_SOURCE_PARTS,
  read: (node, xml, reading) => ({
    ...node,
    type: 'intermediateCatchEvent',
    event: readEventSource(node.id, xml, reading),
  }),
  ...waitForEvent,
};
