import type { Command } from 'commander';
import type { Case, JsonObject } from '../../sdk/client/index.js';
import { jsonArgument, list } from '../arguments.js';
import { api, applied } from '../client.js';
import { describeCase } from '../reports.js';
import { printJson, printJsonLines } from '../terminal.js';
import { UsageError } from '../usage-error.js';
import { runBatch } from './batch.js';
import { addRecordCommands } from './records.js';
import { addRunningCaseCommands } from './running-cases.js';
import { columns, jsonOption, type ListOptions, printList } from './tables.js';

const show = async (repaired: Promise<Case>): Promise<void> => console.log(describeCase(await repaired));

type Correction = { dossier?: JsonObject; remove?: string[] };

const dossierHelp = 'a JSON object with the fields to set';

/** The operator's commands. They call the API of a running Caseline. */
export function addOperatorCommands(program: Command): void {
  const cases = program.command('case').description('look at or repair one case');
  addCaseCommands(cases);
  addTaskCommands(program.command('task').description('list or repair tasks'));
  addIncidentCommands(program.command('incident').description('list or retry incidents'));
  const caseTypes = program.command('case-type').description('pause, resume or migrate a whole case type');
  addPauseCommands(caseTypes, 'case-type');
  addPauseCommands(program.command('task-type').description('pause or resume a whole task type'), 'task-type');
  addRunningCaseCommands(cases, caseTypes);
  program
    .command('pauses')
    .description('list the paused case types and task types')
    .addOption(jsonOption)
    .action(({ json }: ListOptions) => printList(api().listPauses(), columns.pauses, json));
}

function addCaseCommands(cases: Command): void {
  cases
    .command('show <case>')
    .description('say where it stands, who holds it and what waits')
    .option('--json', 'print all of it')
    .action(async (id: string, { json }: { json?: true }) => {
      const found = await api().getCase({ id });
      if (json) printJson(found);
      else console.log(describeCase(found));
    });
  cases
    .command('history <case>')
    .description('list what happened and who did it, one JSON line for each transaction')
    .action((id: string) => printJsonLines(api().getHistory({ id })));
  const plain = {
    cancel: 'cancel it, whatever holds or blocks it',
    unlock: 'take the lock from whatever holds it',
    pause: 'hold up all work on it',
    resume: 'let it go on',
  };
  for (const [verb, description] of Object.entries(plain)) {
    cases
      .command(`${verb} <case>`)
      .description(description)
      .action((id: string) => show(api()[`${verb as keyof typeof plain}Case`]({ id }, applied)));
  }
  cases
    .command('edit <case>')
    .description('set fields of its dossier')
    .argument('<dossier>', dossierHelp, jsonArgument)
    .option('--remove <field...>', 'fields to take out', list)
    .action((id: string, dossier: JsonObject, { remove }: Correction) =>
      show(api().editDossier({ id, dossier, remove }, applied)),
    );
  cases
    .command('discard <case> <command>')
    .description('drop a command that is parked, or kept in an incident')
    .action((id: string, commandId: string) => show(api().discardCommand({ id, commandId }, applied)));
  addRecordCommands(cases);
}

function addTaskCommands(tasks: Command): void {
  tasks
    .command('list')
    .description('list tasks')
    .option('--type <type>', 'of this case type')
    .option('--status <status>', 'such as unserved (default: all that need work)')
    .addOption(jsonOption)
    .action(({ json, ...filter }: ListOptions) => printList(api().listTasks(filter), columns.tasks, json));
  tasks
    .command('reopen <task>')
    .description('take it from whoever has it, and offer it afresh')
    .action((id: string) => show(api().reopenTask({ id }, applied)));
  tasks
    .command('supply <task>')
    .description('give it its result in place of its handler')
    .argument('<dossier>', dossierHelp, jsonArgument)
    .action((id: string, dossier: JsonObject) => show(api().supplyResult({ id, dossier }, applied)));
}

function addIncidentCommands(incidents: Command): void {
  const withFilter = (command: Command): Command =>
    command
      .option('--type <type>', 'of this case type')
      .option('--element-id <id>', 'at this element')
      .option('--code <code>', 'with this code');

  withFilter(incidents.command('list').description('list the open ones; "case show" gives the fix'))
    .addOption(jsonOption)
    .action(({ json, ...filter }: ListOptions) => printList(api().listIncidents(filter), columns.incidents, json));
  withFilter(incidents.command('retry [incident]').description('retry one, or with --all every open one that matches'))
    .option('--all', 'retry them as a batch')
    .option('--dossier <json>', 'the right values, whatever the failed steps write', jsonArgument)
    .option('--remove <field...>', 'fields that those steps must not leave behind', list)
    .action((id: string | undefined, { all, dossier, remove, ...filter }: { all?: true } & Correction) => {
      if (all && (dossier || remove))
        throw new UsageError('Data corrects one incident. Give its id in place of --all.');
      if (all && !id) return runBatch({ action: 'retry-incidents', filter });
      if (id && !all && Object.keys(filter).length === 0)
        return show(api().retryIncident({ id, dossier, remove }, applied));
      throw new UsageError("Give either an incident's id, or --all with any filters.");
    });
}

function addPauseCommands(types: Command, scope: 'case-type' | 'task-type'): void {
  for (const verb of ['pause', 'resume'] as const) {
    types
      .command(`${verb} <name>`)
      .description(verb === 'pause' ? 'hold up all its work' : 'let its work go on')
      .action(async (name: string) => {
        const { changed } = await (scope === 'case-type'
          ? api()[`${verb}CaseType`]({ type: name })
          : api()[`${verb}TaskType`]({ taskType: name }));
        const unchanged = verb === 'pause' ? 'was already paused' : 'was not paused';
        console.log(`"${name}" ${changed ? `is ${verb}d` : unchanged}.`);
      });
  }
}
