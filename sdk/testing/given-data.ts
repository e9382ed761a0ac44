import { variablesFrom } from '../../engine/handler-result.js';
import type { StepLimits, Variables } from '../../engine/index.js';
import { measure } from '../../engine/measure.js';

/** A copy of the data that a test hands in. Throws where the API would refuse it. */
export function givenData(given: object, limits: StepLimits): Variables {
  try {
    return withinLimits(variablesFrom(given), limits);
  } catch (cause) {
    const fault = cause instanceof RangeError ? 'it is nested too deeply.' : (cause as Error).message;
    throw new Error(`A case cannot hold this data: ${fault}`, { cause });
  }
}

export function withinLimits(variables: Variables, { dossierBytes, dossierDepth }: StepLimits): Variables {
  const { bytes, depth } = measure(variables);
  if (bytes > dossierBytes) throw new Error(`it is over the limit of ${dossierBytes} bytes.`);
  if (depth > dossierDepth) throw new Error(`it is nested more than ${dossierDepth} levels deep.`);
  return variables;
}
