import { readMessage } from '../model/read-event.js';
import type { Behaviour } from './behaviour.js';
import { type Catching, waitForEvent } from './wait-for-event.js';

export const receiveTask: Behaviour<Catching<'receiveTask'>> = {
  reads: ['@default', '@messageRef'],
  read: (node, xml, reading) => ({ ...node, type: 'receiveTask', event: readMessage(node.id, xml, reading) }),
  hears: () => ['timer', 'message'],
  ...waitForEvent,
};
