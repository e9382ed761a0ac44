import type { Match } from './decision.js';
import { functionOf } from './read-logic.js';
import type { Conform } from './read-type.js';
import type { Dialect } from './reading.js';
import { at, type Logic, type Outcome, type Scope, within } from './scope.js';

/** An input or a decision, as those that require it see it. */
export interface Source {
  readonly id: string;
  readonly name: string;
  readonly conform: Conform;
}

export interface DecisionNode extends Source {
  readonly inputs: Source[];
  readonly decisions: DecisionNode[];
  readonly decide: (scope: Scope) => Outcome;
}

export interface Service {
  readonly id: string;
  /** The inputs, and then the decisions, that its caller gives. */
  readonly parameters: Source[];
  readonly outputs: DecisionNode[];
}

/** What the decisions of one file share. */
export interface Graph {
  readonly dialect: Dialect;
  /** What each can call, by name. */
  readonly knowledge: ReadonlyMap<string, Logic>;
}

/** One walk through a requirement graph. Each decision is evaluated once, however many require it. */
export class Evaluation {
  readonly matches: Match[] = [];
  readonly #outcomes = new Map<DecisionNode, Outcome>();
  /** Camunda 7 knows a required decision only by the names of its outputs. */
  readonly #outputs = new Map<string, unknown>();
  readonly #scope: Scope;

  /** What is `given` by name stands in for the decision of that name. */
  constructor(
    readonly graph: Graph,
    variables: Scope,
    readonly given: ReadonlyMap<string, unknown> = new Map(),
  ) {
    const root: Scope = (name) => graph.knowledge.get(name)?.(root) ?? variables(name);
    this.#scope = within(root, given);
  }

  outcomeOf(node: DecisionNode): Outcome {
    const known = this.#outcomes.get(node);
    if (known) return known;
    const scope = this.#scopeOf(node);
    const outcome = at(
      () => `"${node.id}"`,
      () => node.decide(scope),
    );
    const { matchedRules } = outcome;
    this.#outcomes.set(node, outcome);
    this.matches.push({ decisionId: node.id, ...(matchedRules && { matchedRules }) });
    return outcome;
  }

  /** The value of its one output decision, or those of several by name. */
  serve({ outputs }: Service): unknown {
    const values = outputs.map((node) => [node.name, this.outcomeOf(node).value] as const);
    return values.length === 1 ? values[0]?.[1] : Object.fromEntries(values);
  }

  #scopeOf({ inputs, decisions }: DecisionNode): Scope {
    const { dialect } = this.graph;
    const required = new Map(inputs.map((input) => [input.name, valueOfSource(input, this.#scope)]));
    for (const node of decisions.filter(({ name }) => !this.given.has(name))) {
      const outcome = this.outcomeOf(node);
      if (dialect !== 'camunda8') this.#expose(outcome);
      if (dialect !== 'camunda7') required.set(node.name, outcome.value);
      if (dialect === 'camunda8') required.set(node.id, outcome.value);
    }
    return within(within(this.#scope, new Map(this.#outputs)), required);
  }

  #expose({ rows, isList }: Outcome): void {
    for (const name of new Set(rows.flatMap(Object.keys))) {
      const values = rows.filter((row) => Object.hasOwn(row, name)).map((row) => row[name]);
      this.#outputs.set(name, isList ? values : values[0]);
    }
  }
}

export const valueOfSource = ({ name, conform }: Source, scope: Scope): unknown =>
  at(
    () => `the input "${name}"`,
    () => conform(scope(name) ?? null),
  );

export const asKnowledge =
  (service: Service, graph: Graph): Logic =>
  (scope) =>
    functionOf(service.id, service.parameters, (given) => new Evaluation(graph, scope, given).serve(service));
