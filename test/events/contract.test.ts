import { readFileSync } from 'node:fs';
import specs from '@asyncapi/specs';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { boundTopicsOf } from '../../cli/bound-topics.js';
import { projectOf } from '../../cli/project.js';
import { asyncApiOf } from '../../schemas/asyncapi.js';
import { contracts } from '../../schemas/contracts.js';
import { topologyOf } from '../../schemas/topics.js';
import { stepTypes } from '../../store/cases/history.js';

describe('docs/reference/topics.md', () => {
  const sections = readFileSync('docs/reference/topics.md', 'utf8').split(/^#+ /m);
  function tableUnder(heading: string): string[][] {
    const rows = sections.find((section) => section.startsWith(`${heading}\n`)).match(/^\| `.*/gm);
    return rows.map((row) =>
      row
        .slice(1, -1)
        .split('|')
        .map((cell) => cell.trim().replace(/^`([^`]*)`$/, '$1')),
    );
  }

  test('has every field with its type and meaning, and no other', () => {
    const records = [JSON.parse(contracts['case-event'].text)];
    function spell(type): string {
      if (Array.isArray(type)) return `${spell(type[1])}?`;
      if (type.items) return `${spell(type.items)}[]`;
      if (type.fields) records.push(type);
      return type.logicalType ? 'timestamp' : (type.name ?? type.type ?? type);
    }

    for (const { name, fields } of records) {
      expect(tableUnder(name)).toEqual(fields.map((field) => [field.name, spell(field.type), field.doc]));
    }
    expect(records).toHaveLength(4);
  });

  test('explains every step type, and no other', () => {
    const explained = tableUnder('Step types').filter(([, meaning]) => meaning);

    expect(explained.map(([type]) => type).sort()).toEqual([...stepTypes].sort());
  });
});

describe('the AsyncAPI document', () => {
  const topology = topologyOf('permits', ['backend', 'dmz']);
  const project = projectOf('.', 'config', {
    inbound: { shop: { topic: 'shop.events', format: 'cloudevents' } },
    outbound: { ask: { topic: 'requests', value: () => 1, reply: { topic: 'replies', correlationHeader: 'cid' } } },
  });
  const document = asyncApiOf('permits', topology, boundTopicsOf(project));
  const ajv = new Ajv({ strict: false, meta: false, validateSchema: false, validateFormats: false });
  const validate = ajv.compile(specs.schemas['3.0.0']);

  test("is valid by the standard's own schema, which also checks the Avro in it", () => {
    validate(document);
    expect(validate.errors).toBeNull();

    const spoilt = structuredClone(document);
    spoilt.components.messages.task.payload.schema.fields = 'none';
    expect(validate(spoilt)).toBe(false);
  });

  test("has the project's bound topics, with their formats and headers", () => {
    const channel = (address, required) => ({ address, messages: { record: { headers: { required } } } });

    expect(document.channels).toMatchObject({
      'inbound-shop': { address: 'shop.events', description: expect.stringContaining('"cloudevents"') },
      'outbound-ask': channel('requests', ['id', 'reply-topic', 'cid']),
      'reply-ask': channel('replies', ['cid']),
    });
  });

  test('leads from its operations to every topic and its schema, and says that others write only the inbound one', () => {
    const follow = ({ $ref }) =>
      $ref
        .split('/')
        .slice(1)
        .reduce((part, name) => part[name], document);
    const operations = Object.values(document.operations).map(({ action, channel }) => ({
      action,
      ...follow(channel),
    }));

    for (const { name, contract } of topology.topics) {
      const own = operations.filter(({ address }) => address === name);
      expect(follow(own[0].messages[contract]).payload.schema).toEqual(JSON.parse(contracts[contract].text));
      expect(own.some(({ action }) => action === 'send')).toBe(name !== 'permits.inbound');
    }
  });
});
