import type { Misfit } from '../dossier/schema.js';
import type { Finding } from '../model/findings.js';
import type { Flow, FlowNode } from '../model/model.js';

/** The case is as it was. Each obstacle names an element, or the process if it concerns none. */
export interface Obstructed {
  kind: 'obstructed';
  obstacles: Finding[];
}

/** The instances of a multi-instance meet the same obstacle. */
export const obstructed = (obstacles: Finding[]): Obstructed => ({
  kind: 'obstructed',
  obstacles: [...new Map(obstacles.map((obstacle) => [obstacle.message, obstacle])).values()],
});

const obstacle = (code: string, elementId: string, message: string, fix: string): Finding => ({
  code,
  elementId,
  message,
  fix,
});

const listed = (flows: readonly Flow[]): string => flows.map(({ id }) => `"${id}"`).join(', ');

const OR_WAIT = 'the case to another element first, or migrate it once it has gone on.';

// Of both

export const processNotRunning = (id: string) =>
  obstacle(
    'PROCESS_NOT_RUNNING',
    id,
    `The process "${id}" is not under way in the case.`,
    "Name the case's own type, or a process that it has called and is waiting for.",
  );

export const unknownElement = (id: string, where: string) =>
  obstacle(
    'UNKNOWN_ELEMENT',
    id,
    `There is no "${id}" in ${where}.`,
    'Use the id that the model gives it, not its name.',
  );

export const cannotBeSetUp = (id: string, cause: string) =>
  obstacle(
    'CANNOT_BE_SET_UP',
    id,
    `"${id}" cannot be set up in this case. ${cause}`,
    'Give the values that it needs as "dossier" along with this change.',
  );

export const dossierMisfits = (processId: string, { code, message }: Misfit) =>
  obstacle(
    code,
    processId,
    message,
    'Give values that fit as "dossier" along with this change, or name fields in "remove".',
  );

export const joinStarved = ({ id }: FlowNode, missing: readonly Flow[], fix: string) =>
  obstacle(
    'JOIN_STARVED',
    id,
    `The join "${id}" would wait for ever, since no token could come by ${listed(missing)}.`,
    fix,
  );

// Of a migration

export const alreadyThere = (id: string) =>
  obstacle('ALREADY_ON_VERSION', id, `"${id}" runs on this version already.`, 'Deploy a new version, or name another.');

export const unmapped = (id: string) =>
  obstacle(
    'ELEMENT_UNMAPPED',
    id,
    `The case waits at "${id}", which the new version does not have.`,
    `If it was renamed, map it to its new id. Else move ${OR_WAIT}`,
  );

export const kindChanged = (id: string, before: string, after: string) =>
  obstacle('KIND_CHANGED', id, `"${id}" is of the kind "${before}", and would become "${after}".`, `Move ${OR_WAIT}`);

export const scopeChanged = (id: string, before: FlowNode, after: FlowNode | undefined) =>
  obstacle(
    'SCOPE_CHANGED',
    id,
    `"${id}" is under way in "${before.id}", and cannot be carried to its new place in "${after?.id}".`,
    `If a subprocess was renamed, map it. Else move ${OR_WAIT}`,
  );

export const scopeHasData = (id: string) =>
  obstacle(
    'SCOPE_HAS_DATA',
    id,
    `The new version does not have the subprocess "${id}", whose own variables would be lost.`,
    'If it was renamed, map it. Else migrate the case once it has left the subprocess.',
  );

export const eventUnderWay = (id: string) =>
  obstacle(
    'EVENT_UNDER_WAY',
    id,
    `The event "${id}" has occurred and is yet to take effect, and the new version does not have it there.`,
    'If it was renamed, map it. Else retry its incident, or wait for its handler, and migrate then.',
  );

export const flowUnmapped = (join: FlowNode, flowId: string | undefined) =>
  obstacle(
    'FLOW_UNMAPPED',
    join.id,
    `A token has come to the join "${join.id}" by the flow "${flowId}", which does not lead there in the new version.`,
    `If its branch was removed, name the flow in "reset". If it was renamed, map it to one of ${listed(join.incoming)}.`,
  );

export const joinUnmapped = (id: string, flowId: string | undefined) =>
  obstacle(
    'ELEMENT_UNMAPPED',
    id,
    `A token has come by the flow "${flowId}" to the join "${id}", which the new version does not have.`,
    `If the join was renamed, map it. If that branch was removed, name the flow in "reset". Else move ${OR_WAIT}`,
  );

export const compensationUnmapped = (id: string) =>
  obstacle(
    'COMPENSATION_UNMAPPED',
    id,
    `"${id}" has completed and can still be undone, but the new version does not have it.`,
    'If it was renamed, map it. To give up undoing it, name it in "reset".',
  );

export const openTwice = (id: string) =>
  obstacle(
    'ITEM_OPEN',
    id,
    `"${id}" would be open twice in its phase.`,
    'Cancel or complete what is open there first.',
  );

// Of a move

export const nothingWaits = (id: string, waiting: readonly string[]) =>
  obstacle(
    'NOTHING_WAITS',
    id,
    `Nothing waits at "${id}". The case may have gone on.`,
    `Name one of: ${waiting.slice(0, 20).join(', ')}.`,
  );

export const unknownVisit = (processId: string, visit: number) =>
  obstacle('UNKNOWN_VISIT', processId, `Visit ${visit} is not under way.`, 'The history gives each visit its number.');

export const cannotStart = (id: string, cause: string, fix: string) =>
  obstacle('CANNOT_START_HERE', id, `No token can be started at "${id}": ${cause}.`, fix);

export const cannotStartAtJoin = (join: FlowNode) =>
  cannotStart(join.id, 'a join must know by which flow a token comes', `Name the flow: ${listed(join.incoming)}.`);

export const severalScopes = (id: string, scopeId: string, visits: readonly number[]) =>
  obstacle(
    'SEVERAL_SCOPES',
    id,
    `"${id}" lies in "${scopeId}", which is open ${visits.length} times.`,
    `Say which visit is meant with "within": ${visits.slice(0, 20).join(', ')}.`,
  );

export const nothingLeft = (id: string, isInstance: boolean) =>
  obstacle(
    'NOTHING_LEFT',
    id,
    `Nothing would be left in ${isInstance ? 'an instance of ' : ''}"${id}".`,
    `Start a token in it too, if only at its end event, or cancel ${isInstance ? 'the whole multi-instance' : 'the case'}.`,
  );
