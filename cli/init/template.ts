import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { configFileIn } from '../config-file.js';
import { packageFolder } from '../package-folder.js';
import { UsageError } from '../usage-error.js';

const template = join(packageFolder, 'template');

/** npm leaves a `.gitignore` out of a package, so the template's has no dot. */
const IGNORES = 'gitignore';
/** Where the folder has one of these, the user's own stays. */
const optional = ['README.md', 'tsconfig.json'];

/** Overwrites nothing. If a file is in the way, it writes none. */
export function copyTemplate(folder: string): void {
  if (statSync(folder, { throwIfNoEntry: false })?.isFile()) {
    throw new UsageError(`${folder} is a file. Name a folder: "caseline init expenses".`);
  }
  if (configFileIn(folder)) throw new UsageError(`${folder} is a project already. "caseline dev" runs it.`);
  const names = readdirSync(template, { recursive: true, encoding: 'utf8' }).filter(
    (name) => name !== IGNORES && statSync(join(template, name)).isFile(),
  );
  const inTheWay = names.filter((name) => !optional.includes(name) && existsSync(join(folder, name)));
  if (inTheWay.length > 0) {
    throw new UsageError(
      `${folder} already has ${inTheWay.join(', ')}. Name another folder: "caseline init expenses".`,
    );
  }
  for (const name of names) cpSync(join(template, name), join(folder, name), { force: false });
  addIgnores(join(folder, '.gitignore'));
}

/** The data folder holds the admin token, so it must stay out of git. */
function addIgnores(file: string): void {
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const present = text.split('\n').map((line) => line.trim());
  const lacking = readFileSync(join(template, IGNORES), 'utf8')
    .split('\n')
    .filter((line) => line && !present.includes(line));
  appendFileSync(file, `${/[^\n]$/.test(text) ? '\n' : ''}${lacking.map((line) => `${line}\n`).join('')}`);
}
