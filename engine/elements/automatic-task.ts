import { compileJuel } from '../expressions/juel/compile.js';
import { BpmnError } from '../handler-errors.js';
import type { FlowNode } from '../model/model.js';
import {
  AUTOMATIC_PARTS,
  BINDING_PARTS,
  type Implementation,
  readImplementation,
  readUnnamedWork,
  SCRIPT_PARTS,
} from '../model/read-automatic-task.js';
import { DECISION_PARTS } from '../model/read-decision-call.js';
import { readCoded } from '../model/read-event.js';
import { readSender, SENDING_PARTS } from '../model/read-sending.js';
import { readThrown } from '../model/read-thrown.js';
import type { Reading } from '../model/reading.js';
import { compile, type Setting, typed } from '../model/setting.js';
import { BOOLEAN } from '../model/setting-types.js';
import { attribute, childrenNamed, type XmlElement } from '../model/xml.js';
import { storeResult } from '../run/calls.js';
import type { Run } from '../run/run.js';
import type { Thrown, Token } from '../state.js';
import { type BpmnBehaviour, OUTSIDE_EVENTS } from './behaviour.js';

export interface AutomaticTask<Type extends string = string> extends FlowNode<Type> {
  readonly implementation: Implementation;
  readonly errorRules: readonly ErrorRule[];
}

/** A `camunda:errorEventDefinition`: it turns a queued task's result or failure into a BPMN error. */
interface ErrorRule {
  readonly applies: Setting<boolean>;
  readonly error: Setting<Thrown>;
}

const automaticTask = <Type extends string>(
  type: Type,
  parts: string[],
  readWork = readImplementation,
): BpmnBehaviour<AutomaticTask<Type>> => ({
  reads: [...AUTOMATIC_PARTS, ...parts, 'camunda:errorEventDefinition'],
  read(node, xml, reading) {
    const implementation = readWork(node, xml, xml, reading) ?? readUnnamedWork(node, xml, reading);
    const errorRules = 'queued' in implementation ? readErrorRules(node.id, xml, reading) : [];
    return { ...node, type, implementation, errorRules };
  },
  hears: ({ implementation }) => ('queued' in implementation ? OUTSIDE_EVENTS : []),

  enter: (task, token, run) => perform(task, task.implementation, token, run),

  checkResult(task, token, run) {
    const error = errorByRule(task, token, run, null);
    if (error) throw new BpmnError(error.code ?? '', error.message);
  },
});

export const serviceTask = automaticTask('serviceTask', BINDING_PARTS);
export const sendTask = automaticTask('sendTask', [...BINDING_PARTS, ...SENDING_PARTS, '@messageRef'], readSender);
export const scriptTask = automaticTask('scriptTask', SCRIPT_PARTS);
export const businessRuleTask = automaticTask('businessRuleTask', [...BINDING_PARTS, ...DECISION_PARTS]);

/** Does inline work now. A queued task is handed to a worker, and waits for `CompleteTask`. */
export function perform({ name }: FlowNode, implementation: Implementation, token: Token, run: Run): void {
  const environment = run.environmentOf(token);
  if ('inline' in implementation) {
    storeResult(run, token, implementation.inline(environment));
    run.proceed(token, 'completing');
  } else {
    run.emit({
      type: 'TaskCreated',
      tokenId: token.id,
      ...run.placeOf(token),
      name,
      spec: implementation.queued(environment),
    });
    run.wait(token, 'task');
  }
}

/** The first rule that applies. Rules see the failure's message, or null, as `externalTask.errorMessage`. */
export function errorByRule(
  task: AutomaticTask,
  token: Token,
  run: Run,
  errorMessage: string | null,
  errorDetails = errorMessage,
): Thrown | undefined {
  if (task.errorRules.length === 0) return undefined;
  const variables = { externalTask: { errorMessage, errorDetails } };
  const environment = run.environmentOf({ ...token, id: -1, scopeId: token.id, variables });
  return task.errorRules.find(({ applies }) => applies(environment))?.error(environment);
}

function readErrorRules(id: string, xml: XmlElement, reading: Reading): ErrorRule[] {
  const place = { id, setting: 'camunda:errorEventDefinition' };
  return childrenNamed(xml, place.setting).map((rule) => ({
    applies: typed(place, BOOLEAN, compile(place, attribute(rule, 'expression') ?? '${false}', compileJuel, reading)),
    error: readThrown(id, readCoded('error', id, rule, reading), reading),
  }));
}
