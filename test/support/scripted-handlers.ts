import { beforeEach } from 'vitest';

/** Handlers that each test gives their behaviour, by setting `does[type]`. By default they return nothing. */
export function scriptedHandlers(types: Record<string, object>) {
  const script = { does: {}, calls: [], called: () => script.calls.map(({ elementId }) => elementId), tasks: {} };
  for (const [type, options] of Object.entries(types)) {
    const handler = (task) => {
      script.calls.push(task);
      return script.does[type]?.(task);
    };
    script.tasks[type] = { handler, ...options };
  }
  beforeEach(() => void Object.assign(script, { does: {}, calls: [] }));
  return script;
}

export const failing = () => Promise.reject(new Error('Out of order.'));
