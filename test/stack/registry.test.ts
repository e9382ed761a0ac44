import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { Registry } from '../../schemas/registry.js';
import { topologyOf } from '../../schemas/topics.js';
import { describeOnStack, stackSettings } from '../support/stack.js';

describeOnStack("the stack's schema registry", () => {
  test('takes the schemas of several namespaces that are set up at once', async () => {
    const registry = new Registry({ url: stackSettings.CASELINE_SCHEMA_REGISTRY_URL });
    const topics = [1, 2, 3].flatMap(() => topologyOf(randomUUID(), []).topics);

    await Promise.all(topics.map((topic) => registry.register(topic)));

    expect(await Promise.all(topics.map((topic) => registry.idOf(topic)))).not.toContain(undefined);
  });
});
