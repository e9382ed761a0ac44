import type { Failure } from '../contract.js';
import { compileJuel } from '../expressions/juel/compile.js';
import type { Variables } from '../json.js';
import { ownValue } from '../json-values.js';
import type { TokenEnvironment } from '../run/environment.js';
import { checkValue } from '../run/limits.js';
import type { Reading } from './reading.js';
import { compile, guarded } from './setting.js';
import { attribute, childrenNamed, isTrue, type XmlElement } from './xml.js';

/** A `camunda:in` or `camunda:out`: variables that go to another process, or with a signal. */
export interface Transfer {
  readonly isLocal: boolean;
  /** A source that is not set gives null. */
  values(from: TokenEnvironment): Variables;
}

export function readTransfers(id: string, owner: XmlElement, side: 'in' | 'out', reading: Reading): Transfer[] {
  return childrenNamed(owner, `camunda:${side}`)
    .filter((xml) => !xml.attributes.has('businessKey'))
    .map((xml) => {
      const isLocal = isTrue(attribute(xml, 'local'));
      // On the way in `local` limits what is read. On the way out it says where the variables go.
      const inSight = (from: TokenEnvironment) =>
        isLocal && side === 'in' ? from.run.data.ownedBy(from.token) : from.variables();
      if (attribute(xml, 'variables') === 'all') return { isLocal, values: inSight };

      const [source = '', expression, target = ''] = ['source', 'sourceExpression', 'target'].map((name) =>
        attribute(xml, name),
      );
      if (!target || !(source || expression)) reading.findings.error(id, incomplete(id, side));
      const place = { id, setting: `camunda:${side} "${target}"` };
      const evaluate = expression && guarded(place, compile(place, expression, compileJuel, reading));
      return {
        isLocal,
        values(from) {
          const value = evaluate ? evaluate(from) : (ownValue(inSight(from), source) ?? null);
          checkValue(target, value, from.run.context.limits);
          return { [target]: value };
        },
      };
    });
}

export const gather = (transfers: readonly Transfer[], from: TokenEnvironment): Variables =>
  Object.fromEntries(transfers.flatMap(({ values }) => Object.entries(values(from))));

const incomplete = (id: string, side: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `A camunda:${side} of "${id}" lacks its source or its target.`,
  fix: 'Give it a target and a source or sourceExpression, or write variables="all".',
});
