import { Check, Errors } from 'typebox/schema';
import { type Scenario, scenarioShape } from '../../sdk/testing/scenario-shape.js';
import { readBytes } from './read-bytes.js';

const SCENARIO = { extension: '.json', maxBytes: 64 * 1024 * 1024, fixForSize: 'Split it into several scenarios.' };

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Throws, with the cause and the fix, if the file is no scenario. */
export async function readScenario(file: string): Promise<Scenario> {
  const bytes = await readBytes(file, SCENARIO);
  if ('code' in bytes) throw new Error(`${bytes.message} ${bytes.fix}`);
  const scenario = parse(decode(bytes));
  if (Check(scenarioShape, scenario)) return scenario;
  // It brings the API's validator with it, which is slow to load.
  const { explain } = await import('../../store/explain.js');
  throw new Error(
    `${explain('scenario', Errors(scenarioShape, scenario)[1])}. docs/reference/testing.md lists what it may have.`,
  );
}

function decode(bytes: Buffer): string {
  try {
    // ASCII in UTF-16 is valid UTF-8, with a NUL beside each character.
    if (!bytes.includes(0)) return utf8.decode(bytes);
  } catch {}
  throw new Error('The file is not text in UTF-8. Save it as UTF-8.');
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    const lineAt = (_: string, position: string) => `at line ${text.slice(0, Number(position)).split('\n').length}`;
    const fault = (cause as Error).message.replace(/(?:in JSON )?at position (\d+).*/, lineAt).replace(/\s+/g, ' ');
    throw new Error(`The file is not JSON: ${fault}. JSON has no comments, single quotes or trailing commas.`, {
      cause,
    });
  }
}
