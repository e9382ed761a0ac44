import { runCli } from '../support/cli.js';

/** Runs a command with `--json`. Parsing fails if anything else is on its standard output. */
export async function runForJson<Line>(args: string[], env?: object) {
  const { code, stdout, output } = await runCli([...args, '--json'], env);
  return {
    code,
    output,
    lines: stdout
      .trimEnd()
      .split('\n')
      .map((line): Line => JSON.parse(line)),
  };
}

export interface ScenarioResult {
  file: string;
  ok: boolean;
  message?: string;
}
