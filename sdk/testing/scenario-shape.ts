import type { XStatic } from 'typebox/schema';

// Plain JSON Schema, because TypeBox's builders take longer to load than a hundred scenarios take to run.
const text = { type: 'string' } as const;
const data = { type: 'object', additionalProperties: true } as const;
const ids = { type: 'array', items: text } as const;
const flag = { enum: [true] } as const;

/** `message` comes last, because it is also the text of an error or a failure. */
const actions = {
  start: text,
  complete: text,
  throwError: text,
  fail: text,
  escalate: text,
  signal: text,
  set: data,
  addTask: text,
  advance: text,
  retry: flag,
  cancel: flag,
  message: text,
} as const;

export const ACTIONS = Object.keys(actions) as (keyof typeof actions)[];

const expectation = {
  type: 'object',
  additionalProperties: false,
  properties: {
    status: { enum: ['active', 'completed', 'cancelled'] },
    open: ids,
    dossier: data,
    metadata: {
      type: 'object',
      additionalProperties: false,
      properties: { title: { type: ['string', 'null'] }, labels: data, people: data, links: { type: 'array' } },
    },
    incidents: ids,
    milestones: ids,
    plan: {
      type: 'object',
      patternProperties: { '^.*$': { enum: ['waiting', 'available', 'open', 'done', 'skipped', 'reached'] } },
    },
    matched: {
      type: 'object',
      patternProperties: { '^.*$': { type: 'array', items: { type: 'integer', minimum: 1 } } },
    },
    passed: { type: 'object', patternProperties: { '^.*$': { type: 'integer', minimum: 0 } } },
  },
} as const;

const step = {
  type: 'object',
  additionalProperties: false,
  properties: {
    ...actions,
    code: text,
    dossier: data,
    remove: ids,
    payload: data,
    businessKey: text,
    correlationKey: text,
    phase: text,
    required: { type: 'boolean' },
    comment: text,
    expect: expectation,
  },
} as const;

export const scenarioShape = {
  type: 'object',
  additionalProperties: false,
  required: ['models', 'steps'],
  properties: {
    models: { ...ids, minItems: 1 },
    now: text,
    timeZone: text,
    comment: text,
    steps: { type: 'array', items: step, minItems: 1 },
  },
} as const;

export type Step = XStatic<typeof step>;
export type Scenario = XStatic<typeof scenarioShape>;
