import type { Failure, ProcessRef } from '../contract.js';
import { StretchFailed } from '../failure.js';
import type { FlowNode } from '../model/model.js';
import { CALL_PARTS, type Callee, readCallee } from '../model/read-callee.js';
import { gather } from '../model/read-transfers.js';
import { storeResult } from '../run/calls.js';
import type { Run } from '../run/run.js';
import type { Token } from '../state.js';
import { type BpmnBehaviour, OUTSIDE_EVENTS } from './behaviour.js';

export interface CallActivity extends FlowNode<'callActivity'>, Callee {}

/** Runs another process inside the same case. That process sees only the variables that it is given. */
export const callActivity: BpmnBehaviour<CallActivity> = {
  reads: CALL_PARTS,
  read: (node, xml, reading) => ({ ...node, type: 'callActivity', ...readCallee(node, xml, reading) }),
  hears: () => [...OUTSIDE_EVENTS, 'escalation'],

  enter({ id, process, businessKey, given }, token, run) {
    const { catalog, limits } = run.context;
    const environment = run.environmentOf(token);
    const wanted = process(environment);
    const modelKey = catalog.find(wanted, run.modelOf(token));
    if (modelKey === undefined) throw new StretchFailed(notDeployed(id, wanted));
    const depth = (run.tokens.lineOf(token).find(({ call }) => call)?.call?.depth ?? 0) + 1;
    if (depth > limits.callDepth) throw new StretchFailed(tooDeep(id, limits.callDepth));

    const call = { depth, businessKey: businessKey ? businessKey(environment) : environment.site.businessKey };
    const variables = gather(given, environment);
    run.wait(token, 'children');
    run.start([run.tokens.create(wanted.id, token, { modelKey, call, variables })]);
  },

  pathEnded(element, token, run, called) {
    takeBack(element, token, run, called);
    run.proceed(token, 'completing');
  },

  /** Camunda 7 maps the variables back as on completion. Camunda 8 passes on only what came with the error. */
  passedThrough(element, token, run, called, { variables = {} }) {
    if (element.isCamunda8) run.data.assign(token, variables);
    else takeBack(element, token, run, called);
  },
};

function takeBack({ returned }: CallActivity, token: Token, run: Run, called: Token): void {
  const valuesOf = (isLocal: boolean) =>
    gather(
      returned.filter((transfer) => transfer.isLocal === isLocal),
      run.environmentOf(called),
    );
  storeResult(run, token, valuesOf(false));
  run.data.assignLocal(token.id, valuesOf(true));
}

const notDeployed = (id: string, process: ProcessRef): Failure => ({
  code: 'PROCESS_NOT_FOUND',
  message: `"${id}" calls the process "${process.id}", ${process.version === 'latest' ? 'which' : 'and the version that it asks for'} is not deployed.`,
  fix: 'Deploy it, then retry.',
});

const tooDeep = (id: string, limit: number): Failure => ({
  code: 'CALLS_TOO_DEEP',
  message: `"${id}" would nest calls more than ${limit} deep.`,
  fix: 'Correct the dossier so that the recursion ends, and retry. The limit is CASELINE_MAX_CALL_DEPTH.',
});
