import type { Failure } from '../contract.js';
import type { Expression } from '../expressions/expression.js';
import type { Mappings } from './mappings.js';
import type { Effect } from './model.js';
import { readFormalExpression } from './read-code.js';
import type { Reading } from './reading.js';
import { guarded } from './setting.js';
import { attribute, childNamed, childrenNamed, descendantsOf, reference, textOf, type XmlElement } from './xml.js';

export const DATA_ASSOCIATION_PARTS = ['dataInputAssociation', 'dataOutputAssociation'];

const ITEMS = ['dataObject', 'property', 'dataInput', 'dataOutput'];
/** bpmn.io gives each arrow that it draws into an activity this target, because the schema wants one. */
const PLACEHOLDER = '__targetRef_placeholder';

/** The variable that each data item stands for is its name. One without a name is only a drawing. */
export function readDataNames(process: XmlElement): Map<string | undefined, string> {
  const all = descendantsOf(process);
  const names = new Map<string | undefined, string>();
  for (const item of all.filter(({ name }) => ITEMS.includes(name))) {
    const name = attribute(item, 'name');
    if (name && name !== PLACEHOLDER) names.set(attribute(item, 'id'), name);
  }
  for (const xml of all.filter(({ name }) => name === 'dataObjectReference')) {
    const name = names.get(reference(xml, 'dataObjectRef')) ?? attribute(xml, 'name');
    if (name) names.set(attribute(xml, 'id'), name);
  }
  names.delete(undefined);
  return names;
}

/** The names of an activity's data inputs or data outputs. */
export const dataItemsOf = (xml: XmlElement, side: 'dataInput' | 'dataOutput'): string[] =>
  childrenNamed(childNamed(xml, 'ioSpecification') ?? xml, side).flatMap((item) => attribute(item, 'name') ?? []);

/** Data inputs and outputs are variables of the activity's own scope. Associations copy to and from them. */
export function readDataAssociations(id: string, xml: XmlElement, reading: Reading): Mappings {
  const read = (name: string) =>
    childrenNamed(xml, name).flatMap((association) => readCopies(id, association, reading));
  const [inputs, outputs] = [read('dataInputAssociation'), read('dataOutputAssociation')];
  const declared = [...(outputs.length > 0 ? dataItemsOf(xml, 'dataOutput') : []), ...dataObjectsOf(xml, reading)];
  for (const name of [...declared, ...inputs.map((input) => input.name)]) {
    reading.wiring.wires.push({ elementId: id, kind: 'input', target: [name], source: undefined });
  }
  return {
    inputs: [
      ...declared.map(
        (name): Effect =>
          (environment) =>
            environment.setLocal(name, environment.variable(name) ?? null),
      ),
      ...inputs.map(
        ({ name, value }): Effect =>
          (environment) =>
            environment.setLocal(name, value(environment)),
      ),
    ],
    outputs: outputs.map(({ name, value }) => (environment) => {
      const result = value(environment);
      // An output that the activity did not give leaves its data object as it is.
      if (result !== null) environment.outer().set(name, result);
    }),
  };
}

/** Those of a subprocess end with it. Camunda takes data objects for drawings, so one counts only if it is written to. */
function dataObjectsOf(scope: XmlElement, { dataNames }: Reading): string[] {
  const own = scope.children.filter(({ name }) => name.startsWith('dataObject'));
  if (!own.some(({ name }) => name === 'dataObject')) return [];
  const declared = new Set(own.filter(({ name }) => name === 'dataObject').map((xml) => attribute(xml, 'id')));
  const written = new Set(
    descendantsOf(scope)
      .filter((xml) => xml.name === 'dataOutputAssociation' && xml.children.length > 1)
      .map((xml) => textOf(xml, 'targetRef')),
  );
  return own
    .filter((xml) => declared.has(reference(xml, 'dataObjectRef') ?? attribute(xml, 'id')))
    .flatMap((xml) => (written.has(attribute(xml, 'id')) && dataNames.get(attribute(xml, 'id'))) || []);
}

function readCopies(id: string, xml: XmlElement, reading: Reading): { name: string; value: Expression }[] {
  const { dataNames, findings } = reading;
  const place = { id, setting: 'data association' };
  const [source, target] = ['sourceRef', 'targetRef'].map((end) => dataNames.get(textOf(xml, end)));
  const computed = [
    ...childrenNamed(xml, 'transformation').map((from) => ({ from, name: target })),
    ...childrenNamed(xml, 'assignment').map((assignment) => {
      const to = textOf(assignment, 'to');
      return {
        from: childNamed(assignment, 'from'),
        name: dataNames.get(to) ?? (/^[\p{L}_][\p{L}\d_]*$/u.test(to ?? '') ? to : target),
      };
    }),
  ];
  if (computed.length === 0) {
    return source && target ? [{ name: target, value: (environment) => environment.variable(source) ?? null }] : [];
  }
  return computed.flatMap(({ from, name }) => {
    if (from && name) return { name, value: guarded(place, readFormalExpression(place, from, reading)) };
    findings.error(id, noTarget(id));
    return [];
  });
}

const noTarget = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `A data association of "${id}" has an assignment or a transformation, but no value or no named target for it.`,
  fix: 'Give its data input or data object a name, which is the name of the variable.',
});
