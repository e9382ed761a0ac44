import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const doNothing = (_task): unknown => ({});

/** Answers the `ask` tasks of real worker processes, so that a test can watch, hold and fail them. */
export async function openSwitchboard() {
  const board = {
    calls: [],
    handler: doNothing,
    url: '',
    reset: () => void Object.assign(board, { calls: [], handler: doNothing }),
    close: () => void server.close().closeAllConnections(),
  };
  const server = createServer(async (request, response) => {
    try {
      const task = await json(request);
      board.calls.push(task);
      response.end(JSON.stringify({ result: await board.handler(task) }));
    } catch (error) {
      response.end(JSON.stringify({ error: error.message }));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  board.url = `http://127.0.0.1:${server.address().port}`;
  return board;
}
