// Tells how an OpenAPI document would break a program that was written against an earlier one.

const prose = ['description', 'summary', 'title'];
const ceilings = ['maximum', 'maxLength', 'maxItems', 'maxProperties'];
const floors = ['minimum', 'minLength', 'minItems', 'minProperties'];

/** What a caller relies on in each operation. Every error has the one shape of a problem. */
export function operationsOf({ paths }) {
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { operationId, parameters = [], requestBody, responses }]) => ({
      route: `${method.toUpperCase()} ${path}`,
      operationId,
      request: objectOf([
        ...parameters.map((each) => [`${each.in}:${each.name}`, each.schema, each.required]),
        ...bodiesOf(requestBody).map(([type, schema]) => [`body:${type}`, schema, false]),
      ]),
      reply: objectOf(
        Object.entries(responses)
          .filter(([status]) => status < '300')
          .map(([status, response]) => [status, objectOf(bodiesOf(response)), false]),
      ),
    })),
  );
  const withoutProse = (name, value) => (prose.includes(name) && typeof value === 'string' ? undefined : value);
  return JSON.parse(JSON.stringify(operations, withoutProse)).sort((one, other) => (one.route < other.route ? -1 : 1));
}

const bodiesOf = (holder) => Object.entries(holder?.content ?? {}).map(([type, { schema = {} }]) => [type, schema]);

const objectOf = (fields) => ({
  type: 'object',
  properties: Object.fromEntries(fields),
  required: fields.flatMap(([name, , isRequired]) => (isRequired ? name : [])),
});

export function breaksBetween(released, current): string[] {
  return released.flatMap(({ route, operationId, request, reply }) => {
    const now = current.find((each) => each.route === route);
    if (!now) return `${route} is gone`;
    return [
      ...(now.operationId === operationId ? [] : [`${route} has another operationId`]),
      ...breaksIn('request', request, now.request, `${route} request`),
      ...breaksIn('reply', reply, now.reply, `${route} reply`),
    ];
  });
}

/** A request may come to take more, and a reply to have more fields and more values of an enum. */
function breaksIn(side: 'request' | 'reply', before, after, place: string): string[] {
  const [sent, taken] = side === 'request' ? [before, after] : [after, before];
  if (sent.anyOf || taken.anyOf) {
    const between = (one, other) => breaksIn(side, ...(side === 'request' ? [one, other] : [other, one]), place);
    return (sent.anyOf ?? [sent]).flatMap((one) => {
      const verdicts = (taken.anyOf ?? [taken]).map((other) => between(one, other));
      return verdicts.sort((a, b) => a.length - b.length)[0];
    });
  }
  if (taken.type && taken.type !== sent.type && !(taken.type === 'number' && sent.type === 'integer')) {
    return [`${place} has another type`];
  }
  const inside = (name: string, was, is) =>
    typeof was !== 'object' ? [] : is ? breaksIn(side, was, is, `${place}.${name}`) : [`${place}.${name} is gone`];
  const verb = side === 'request' ? 'has become required' : 'may now be missing';
  return [
    ...Object.entries(before.properties ?? {}).flatMap(([name, was]) => inside(name, was, after.properties?.[name])),
    ...['items', 'additionalProperties'].flatMap((name) => inside(name, before[name], after[name])),
    ...(taken.required ?? []).flatMap((name) => (sent.required?.includes(name) ? [] : `${place}.${name} ${verb}`)),
    ...(side === 'request' ? narrowed(before, after).map((rule) => `${place} has a stricter ${rule}`) : []),
  ];
}

const narrowed = (before, after): string[] => [
  ...ceilings.filter((name) => (after[name] ?? Infinity) < (before[name] ?? Infinity)),
  ...floors.filter((name) => (after[name] ?? -Infinity) > (before[name] ?? -Infinity)),
  ...['pattern', 'format', 'uniqueItems'].filter((name) => after[name] && after[name] !== before[name]),
  ...(after.enum && !before.enum?.every((value) => after.enum.includes(value)) ? ['enum'] : []),
];
