import { variablesFrom } from '../../engine/handler-result.js';
import type { StepLimits, Variables } from '../../engine/index.js';
import { measure } from '../../engine/measure.js';
import { unstorableIn } from '../../engine/storable.js';

/** A copy of the data that a test hands in. Throws where the API would refuse it. */
export function givenData(given: object, limits: StepLimits): Variables {
  try {
    const variables = variablesFrom(given);
    const fault = unstorableIn(variables, 'dossier', limits.dossierDepth)?.message ?? excessOf(variables, limits);
    if (fault) throw new Error(fault);
    return variables;
  } catch (cause) {
    const fault = cause instanceof RangeError ? 'it is nested too deeply.' : (cause as Error).message;
    throw new Error(`A case cannot hold this data: ${fault}`, { cause });
  }
}

export const excessOf = (variables: Variables, { dossierBytes }: StepLimits): string | undefined =>
  measure(variables).bytes > dossierBytes ? `it is over the limit of ${dossierBytes} bytes.` : undefined;
