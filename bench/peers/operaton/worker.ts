// Serves Operaton's external tasks. The REST API hands them out in batches, but takes each result by itself.
import { Http } from '../../tools/http.js';

interface Task {
  id: string;
  topicName: string;
  variables: Record<string, { value: string }>;
}

const http = new Http(process.env.OPERATON_URL as string);
const workerId = 'bench';
const lockDuration = 60_000;
const completionsAtOnce = 4; // More gain nothing on two cores.
const request = JSON.stringify({
  workerId,
  maxTasks: 200,
  asyncResponseTimeout: 30_000,
  topics: [
    { topicName: 'step', lockDuration, variables: [] },
    { topicName: 'price', lockDuration, variables: ['lines'] },
  ],
});

function price({ variables }: Task) {
  const lines: { quantity: number; price: number }[] = JSON.parse(atob(variables.lines.value));
  return { total: { type: 'Long', value: lines.reduce((sum, line) => sum + line.quantity * line.price, 0) } };
}

async function completeAll(tasks: Task[]): Promise<void> {
  for (let task = tasks.shift(); task; task = tasks.shift()) {
    const variables = task.topicName === 'price' ? price(task) : undefined;
    await http.post(`/engine-rest/external-task/${task.id}/complete`, { workerId, variables });
  }
}

for (;;) {
  const tasks: Task[] = await http.post('/engine-rest/external-task/fetchAndLock', request);
  await Promise.all(Array.from({ length: completionsAtOnce }, () => completeAll(tasks)));
}
