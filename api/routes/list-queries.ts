import Type, { type TProperties, type TSchema } from 'typebox';
import { comparisons } from '../../store/lists/filters.js';
import { CaseStatus } from '../../store/shapes/cases.js';
import { ListedTaskStatus } from '../../store/shapes/lists.js';
import { Id, Name, paging, StorableTime } from '../field-shapes.js';

// The query strings of the lists.

const mostValues = 100;
const mostParameters = 50;

const AnyOf = <Value extends TSchema>(value: Value, description = 'Repeat it for any of several.') =>
  Type.Optional(Type.Array(value, { maxItems: mostValues, description }));
const Flag = (description: string) =>
  Type.Optional(Type.Boolean({ description: `${description} False gives the rest.` }));
const Time = Type.Optional(StorableTime);
const Priority = Type.Optional(Type.Integer({ minimum: -(2 ** 31), maximum: 2 ** 31 }));

/** One of these fields, or a label or part by its name. */
function Field(before: string, fields: string[], named: string[], more: object = {}) {
  const pattern = new RegExp(`^${before}(${fields.join('|')}|(${named.join('|')})\\..{1,100})$`, 'su');
  const choices = [...fields, ...named.map((kind) => `${kind}.NAME`)].join(', ');
  const description = `one of ${choices}${before && ', with a minus before it for the highest first'}`;
  return Type.Refine(
    Type.String({ description, ...more }),
    (text) => pattern.test(text),
    () => `must be ${description}`,
  );
}

const common = {
  search: Type.Optional(
    Type.String({ maxLength: 200, description: 'Beginnings of words. Case and accents are ignored.' }),
  ),
  type: AnyOf(Name),
  businessKey: AnyOf(Name),
  person: AnyOf(Name, "One of the case's people, in any part."),
  linkedTo: AnyOf(Id, 'A case that it links to.'),
  createdFrom: Time,
  createdBefore: Time,
  after: AnyOf(
    Type.String(),
    'The header Caseline-Write of an answer. The request waits until the lists show that write.',
  ),
};

export const caseFilter = {
  ...common,
  status: AnyOf(CaseStatus),
  archived: Flag('Archived cases.'),
  updatedFrom: Time,
  updatedBefore: Time,
};

export const taskFilter = {
  ...common,
  mine: Flag('What the caller may work on.'),
  myGroups: Flag("What is offered to one of the caller's groups, whether or not it has an assignee."),
  unassigned: Flag('What has no assignee.'),
  overdue: Flag('What is past its due time.'),
  status: Type.Optional(ListedTaskStatus),
  elementId: AnyOf(Name),
  assignee: AnyOf(Name),
  holder: AnyOf(Name, 'Who has started it.'),
  owner: AnyOf(Name, 'Who delegated it.'),
  candidateUser: AnyOf(Name),
  candidateGroup: AnyOf(Name),
  dueFrom: Time,
  dueBefore: Time,
  followUpFrom: Time,
  followUpBefore: Time,
  priorityAtLeast: Priority,
  priorityAtMost: Priority,
};

const pages = paging(Type.String({ maxLength: 1000 }));

export const caseOrder = {
  sort: Field('-?', ['createdAt', 'updatedAt', 'title', 'businessKey'], ['label'], { default: '-createdAt' }),
  ...pages,
};

export const taskOrder = {
  sort: Field('-?', ['createdAt', 'dueAt', 'followUpAt', 'priority', 'name', 'title', 'businessKey'], ['label'], {
    default: 'createdAt',
  }),
  ...pages,
};

const groupedBy = (fields: string[]) => ({
  by: Type.Optional(Field('', fields, ['label', 'people'])),
  limit: pages.limit,
});

export const caseGrouping = groupedBy(['type', 'status', 'version', 'archived']);
export const taskGrouping = groupedBy([
  'type',
  'status',
  'elementId',
  'name',
  'assignee',
  'holder',
  'candidateGroup',
  'priority',
]);

const namedKinds = ['label', 'people', ...Object.keys(comparisons)];
const Value = Type.String({ maxLength: 500 });

/** OpenAPI cannot list parameters whose names the caller chooses. */
export const namedFilters = `It also takes ${namedKinds.map((kind) => `\`${kind}.NAME\``).join(', ')}. The last four compare a label.`;

export const Query = <Fields extends TProperties>(fields: Fields) =>
  Type.Object(fields, {
    patternProperties: {
      [`^(${namedKinds.join('|')})\\.[^]{1,100}$`]: Type.Union([Value, Type.Array(Value, { maxItems: mostValues })]),
    },
    additionalProperties: false,
    maxProperties: mostParameters,
  });
