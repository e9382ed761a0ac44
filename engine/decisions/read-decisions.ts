import type { Failure } from '../contract.js';
import { type Environment, ExpressionError } from '../expressions/expression.js';
import { feelToJson } from '../expressions/feel/values.js';
import { runFeel } from '../expressions/feel.js';
import type { TimeBudget } from '../expressions/time-budget.js';
import { StretchFailed } from '../failure.js';
import type { Variables } from '../json.js';
import type { Findings } from '../model/findings.js';
import type { ParsedFile } from '../model/parse-xml.js';
import { versionTagOf } from '../model/read-reference.js';
import { attribute, childNamed, childrenNamed, textOf, type XmlElement } from '../model/xml.js';
import type { Decided, Decision, Match } from './decision.js';
import { Evaluation, valueOfSource } from './evaluation.js';
import { type ReadGraph, readGraph } from './read-graph.js';
import { writtenTable } from './read-table.js';
import { type DmnReading, declaredIn, nameOf, variableOf } from './reading.js';
import type { Outcome, Scope } from './scope.js';

/** The decisions and decision services of a DMN file. They must not be used if it has any error. */
export function readDecisions(file: ParsedFile, findings: Findings, budget: TimeBudget): Decision[] {
  const { definitions } = file;
  const dialect = file.isCamunda8 ? 'camunda8' : file.isCamundaDmn ? 'camunda7' : 'standard';
  const reading: DmnReading = {
    findings,
    budget,
    dialect,
    expressionLanguage: attribute(definitions, 'expressionLanguage'),
    declared: declaredIn(definitions, dialect),
    itemDefinitions: new Map(childrenNamed(definitions, 'itemDefinition').map((xml) => [nameOf(xml) ?? '', xml])),
    functions: new Map(),
    canRunAway: false,
  };
  let graph: ReadGraph;
  try {
    // One watchdog for the file, since one for each cell would take longer than compiling it.
    graph = budget.spend(() => readGraph(definitions, reading));
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    findings.error(null, tooLarge(error));
    return [];
  }
  const decisions = decisionsOf(graph, reading);
  if (decisions.length === 0 && findings.errors.length === 0) findings.error(null, noDecision);
  return decisions;
}

type Decide = (variables: Scope) => Pick<Outcome, 'value' | 'rows'> & { matches: Match[] };

function decisionsOf(graph: ReadGraph, { functions, canRunAway }: DmnReading): Decision[] {
  function decisionOf(id: string, decide: Decide): Decision {
    const xml = graph.elements.get(id) as XmlElement;
    const [table, literal] = [childNamed(xml, 'decisionTable'), childNamed(xml, 'literalExpression')];
    return {
      id,
      name: nameOf(xml) ?? null,
      versionTag: versionTagOf(xml),
      functions,
      table: table && writtenTable(table),
      expression: literal && textOf(literal, 'text'),
      evaluate: evaluator(id, decide, canRunAway),
    };
  }

  const decisions = [...graph.decisions.values()].map((node) =>
    decisionOf(node.id, (variables) => {
      const evaluation = new Evaluation(graph, variables);
      return { ...evaluation.outcomeOf(node), matches: evaluation.matches };
    }),
  );
  const services = graph.services.map((service) => {
    const name = variableOf(graph.elements.get(service.id) as XmlElement);
    return decisionOf(service.id, (variables) => {
      const given = new Map(service.parameters.map((source) => [source.name, valueOfSource(source, variables)]));
      const evaluation = new Evaluation(graph, variables, given);
      const value = evaluation.serve(service);
      return { value, rows: [{ [name]: value }], matches: [...evaluation.matches, { decisionId: service.id }] };
    });
  });
  return [...decisions, ...services];
}

/** Apart from the reading, so that a compiled decision does not keep the file's XML. */
const evaluator =
  (id: string, decide: Decide, canRunAway: boolean) =>
  (environment: Environment): Decided => {
    try {
      return runFeel(environment, canRunAway, () => {
        const { value, rows, matches } = decide((name) => environment.variable(name));
        return { value: feelToJson(value), rows: feelToJson(rows) as Variables[], matches };
      });
    } catch (error) {
      throw error instanceof ExpressionError ? new StretchFailed(decisionFailed(id, error.message)) : error;
    }
  };

const decisionFailed = (id: string, cause: string): Failure => ({
  code: 'DECISION_FAILED',
  message: `The decision "${id}" failed: ${cause}.`,
  fix: 'Correct the dossier, or deploy a corrected decision, and retry.',
});

const noDecision: Failure = {
  code: 'NO_DECISION_LOGIC',
  message: 'The file has no decision with a table or an expression.',
  fix: 'Give a decision its logic.',
};

const tooLarge = ({ message }: ExpressionError): Failure => ({
  code: 'INVALID_SETTING',
  message: `The file cannot be compiled: ${message}.`,
  fix: 'Split it into several files, or simplify its expressions.',
});
