import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { Registry } from '../../schemas/registry.js';

const topic = { name: 'permits.commands', contract: 'command' };

/** A registry that answers every registration with 409, after which it may have the schema all the same. */
async function refusingRegistry({ hasItThen }) {
  let hasIt = false;
  const server = createServer(({ method, url }, response) => {
    const answer = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (url === '/subjects') return answer(200, []);
    if (method === 'POST' && url.endsWith('/versions')) {
      hasIt = hasItThen;
      return answer(409, { message: 'It already exists.' });
    }
    return hasIt ? answer(200, { id: 7 }) : answer(404, { message: 'Not found.' });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return new Registry({ url: `http://127.0.0.1:${server.address().port}` });
}

test('a registration that loses to one of the same schema has succeeded', async () => {
  const registry = await refusingRegistry({ hasItThen: true });

  await registry.register(topic);

  expect(await registry.idOf(topic)).toBe(7);
});

test("a schema that is refused is reported in the registry's words", async () => {
  const registry = await refusingRegistry({ hasItThen: false });

  await expect(registry.register(topic)).rejects.toThrow(/refused subject permits.commands-value.*It already exists/);
});
