import { type TestOptions, testProject } from '../../sdk/testing/index.js';
import { temporaryFolder } from '../support/folders.js';

const NAMESPACES = [
  'xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"',
  'xmlns:camunda="http://camunda.org/schema/1.0/bpmn"',
  'xmlns:caseline="https://caseline.dev/schema/bpmn"',
].join(' ');

/** A file with one process. The error with the code `X` has the id `X`. */
export function bpmn(id: string, ...body: string[]): string {
  const declarations = `<error id="DECLINED" errorCode="DECLINED"/><error id="OTHER" errorCode="OTHER"/>
    <error id="unavailable" errorCode="caseline:unavailable"/><message id="funded" name="funded"/>`;
  return `<definitions ${NAMESPACES}>${declarations}<process id="${id}" isExecutable="true">${body.join('\n')}</process></definitions>`;
}

/** These elements, each connected to the next. A bare id stands for an element that is defined elsewhere. */
export function path(...elements: string[]): string {
  const ids = elements.map((element) => /id="(.*?)"/.exec(element)?.[1] ?? element);
  const flows = ids
    .slice(1)
    .map((id, at) => `<sequenceFlow id="${ids[at]}-${id}" sourceRef="${ids[at]}" targetRef="${id}"/>`);
  return [...elements.filter((element) => element.startsWith('<')), ...flows].join('\n');
}

export const START = '<startEvent id="start"/>';

export const user = (id: string, attributes = '') => `<userTask id="${id}" ${attributes}/>`;

export const service = (id: string, content = '', attributes = '') =>
  `<serviceTask id="${id}" camunda:type="external" camunda:topic="${id}" ${attributes}>${content}</serviceTask>`;

export const errorBoundary = (id: string, host: string, error: string) =>
  `<boundaryEvent id="${id}" attachedToRef="${host}"><errorEventDefinition errorRef="${error}"/></boundaryEvent>`;

export const cycleBoundary = (id: string, host: string, cycle: string) =>
  `<boundaryEvent id="${id}" attachedToRef="${host}" cancelActivity="false">
    <timerEventDefinition><timeCycle>${cycle}</timeCycle></timerEventDefinition></boundaryEvent>`;

/** A project whose one process is `order`. */
export const projectWith = (body: string[], options: TestOptions = {}) =>
  testProject({ ...options, folder: temporaryFolder({ 'order.bpmn': bpmn('order', ...body) }), models: ['.'] });
