import type { Variables } from '../../engine/index.js';
import type { Contract } from '../../sdk/services/contracts/contract.js';
import { type Schema, SchemaTypes } from './schema-types.js';
import { block, type Contribution, comment, type Identifiers, member, table } from './syntax.js';

export function serviceTypes(contracts: Map<string, Contract>, identifiers: Identifiers): Contribution {
  const services = [...contracts].map(([service, { definitions, operations }]) => {
    const types = new SchemaTypes({ definitions } as Variables, service, identifiers);
    const members = [...operations].map(([name, { summary, request, reply }]) => {
      const sides = Object.entries({ request, reply }).map(([side, schema]) =>
        member(side, types.typeOf(schema as Schema)),
      );
      return comment(summary) + member(name, block(sides));
    });
    return { service, type: block(members), declarations: types.declarations };
  });
  return {
    declarations: services.flatMap(({ declarations }) => declarations),
    members: [member('services', table(services.map(({ service, type }) => [service, type])))],
  };
}
