import { existsSync } from 'node:fs';
import { findJava, findPostgres, type Installed, OLDEST_JAVA, OLDEST_POSTGRES, outputOf } from './installed.js';
import { jarsFolder } from './jars.js';

/** One message for each thing that this machine lacks to run the stack, with the way to get it. */
export async function missingPrerequisites(): Promise<string[]> {
  return (await inspectMachine()).problems;
}

/** Java's executable and PostgreSQL's folder of programs. Throws if any prerequisite is missing. */
export async function requirePrerequisites(): Promise<{ java: string; postgresBin: string }> {
  const { java, postgres, problems } = await inspectMachine();
  if (!java || !postgres || problems.length > 0) throw new Error(problems.join('\n'));
  return { java: java.path, postgresBin: postgres.path };
}

async function inspectMachine(): Promise<{ java?: Installed; postgres?: Installed; problems: string[] }> {
  if (process.platform === 'win32') {
    return { problems: ['The stack does not run on Windows itself. Use WSL (`wsl --install`) or Docker Compose.'] };
  }
  const [java, postgres, maven] = await Promise.all([findJava(), findPostgres(), mavenProblem()]);
  const problems = [javaProblem(java), maven, postgresProblem(postgres)].filter((problem) => problem !== undefined);
  return { java, postgres, problems };
}

function javaProblem(java: Installed | undefined): string | undefined {
  const fault = faultOf(java, OLDEST_JAVA, 'none was found in JAVA_HOME or on PATH');
  const fix = installWith('openjdk-17-jre-headless', 'openjdk');
  return fault && `Java ${OLDEST_JAVA} or newer is needed, but ${fault}. ${fix}`;
}

async function mavenProblem(): Promise<string | undefined> {
  if (existsSync(jarsFolder()) || (await outputOf('mvn', ['--version'])) !== undefined) return undefined;
  return `Maven is needed once, to download the servers, but no working \`mvn\` is on PATH. ${installWith('maven', 'maven')}`;
}

function postgresProblem(postgres: Installed | undefined): string | undefined {
  const { CASELINE_PG_BIN } = process.env;
  const absent = CASELINE_PG_BIN ? `CASELINE_PG_BIN (${CASELINE_PG_BIN}) holds no server` : 'no server was found';
  const fault = faultOf(postgres, OLDEST_POSTGRES, absent);
  if (!fault) return undefined;
  const asRoot = process.getuid?.() === 0 ? ' Under root it runs as `postgres` or `nobody`, who must reach it.' : '';
  return (
    `PostgreSQL ${OLDEST_POSTGRES} or newer is needed, but ${fault}. ${installWith('postgresql', 'postgresql@17')} ` +
    `Or set CASELINE_PG_BIN to the folder that holds initdb.${asRoot}`
  );
}

function faultOf(installed: Installed | undefined, oldest: number, absent: string): string | undefined {
  if (!installed) return absent;
  if (installed.version === undefined) return `the one at ${installed.path} does not run`;
  return installed.version < oldest ? `the one at ${installed.path} is version ${installed.version}` : undefined;
}

function installWith(debianPackage: string, homebrewFormula: string): string {
  return `Install it with \`apt-get install ${debianPackage}\` (Debian, Ubuntu) or \`brew install ${homebrewFormula}\` (macOS).`;
}
