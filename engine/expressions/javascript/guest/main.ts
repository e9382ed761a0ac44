import { BRIDGE } from './bridge.js';
import { DATES } from './dates.js';
import { GLOBALS } from './globals.js';

/**
 * The code that runs inside the sandbox before any script. It is text because it belongs to another JavaScript engine.
 * It gives the three functions that the host calls around a script.
 */
export const GUEST = `(function (host, methodNamesText) {
'use strict';
const methodNames = JSON.parse(methodNamesText);
${BRIDGE}
${DATES}
${GLOBALS}
return {
  begin(namesText) {
    const { variables, functions } = parse(namesText);
    variables.forEach(exposeVariable);
    functions.forEach(exposeFunction);
    return '{}';
  },
  describeResult: (value) => stringify({ value }, toData),
  describeThrown(error) {
    if (failures.has(error)) return stringify({ failure: failures.get(error) });
    if (error instanceof BpmnError) return stringify({ code: error.errorCode, message: error.message });
    if (error instanceof Error) return stringify({ name: error.name, message: error.message, stack: error.stack });
    return stringify({ message: typeof error === 'string' ? error : '' });
  },
};
})`;
