/** For what a binding's function has returned. Waiting for it could hold up a whole topic, with no time limit. */
export function atOnce<Value>(returned: Value): Value {
  if (!(returned instanceof Promise)) return returned;
  // If it were left to fail unheard, that would end the process.
  returned.catch(() => {});
  throw new Error('It returned a promise, and must return at once: do I/O in a task.');
}
