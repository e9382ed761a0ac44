import type { FlowNode } from '../model/model.js';
import type { Behaviour } from './behaviour.js';

/** The outermost scope. It ends when no token is left inside it, whether or not they reached an end event. */
export const process: Behaviour<FlowNode<'process'>> = {
  reads: ['@isExecutable', '@caseline:pool', '@caseline:lock', '@camunda:jobPriority', '@camunda:taskPriority'],
  read: (node) => ({ ...node, type: 'process' }),

  enter(element) {
    throw new Error(`Process "${element.id}" is never entered: a case begins inside it.`);
  },

  pathEnded(_element, scope, run) {
    if (run.tokens.hasChildren(scope)) return;
    run.tokens.remove(scope.id);
    run.endCase('completed');
  },
};
