import {
  type Check,
  type Deployment,
  type Forecast,
  type Json,
  type JsonObject,
  type Operations,
  routes,
  type Simulation,
} from './operations.generated.js';
import type { ProjectOperations, Started } from './registered.types.js';
import { type CallOptions, type ClientOptions, type Exchange, send } from './transport.js';

/** Await it for one page, or go through the items of all pages with `for await`. */
export type Listing<Page extends { items: unknown[] }> = Promise<Page> & AsyncIterable<Page['items'][number]>;

type Arguments<Input, Options> = object extends Input
  ? [input?: Input, options?: Options]
  : [input: Input, options?: Options];

type Result<Reply> = [Reply] extends [{ items: unknown[]; next: string | null }] ? Listing<Reply> : Promise<Reply>;

type Method<Operation extends { input: object; reply: unknown }> = Operation extends { waited: infer Waited }
  ? {
      (input: Operation['input'], options: CallOptions & { wait: number }): Promise<Waited>;
      (input: Operation['input'], options?: CallOptions & { wait?: undefined }): Promise<Operation['reply']>;
    }
  : (...given: Arguments<Operation['input'], CallOptions>) => Result<Operation['reply']>;

type Generated = { [Name in keyof Operations]: Method<ProjectOperations[Name]> };

/** A model, a schema or a form. Its name is its path, by which models find their resources. */
export interface Upload {
  name: string;
  content: string | Uint8Array | Blob;
}

type Start = ProjectOperations['startCase'];
type Repair = ProjectOperations['cancelCase'];

interface WithDryRun<Given> {
  (input: Given & { dryRun: true }, options?: CallOptions): Promise<Forecast>;
  (input: Given & { dryRun?: false }, options: CallOptions & { wait: number }): Promise<Repair['waited']>;
  (input: Given & { dryRun?: false }, options?: CallOptions & { wait?: undefined }): Promise<Repair['reply']>;
}

/** The operations whose answer depends on what is sent. */
interface Dependent {
  startCase<Type extends Start['input']['type']>(
    input: Start['input'] & { type: Type },
    options: CallOptions & { wait: number },
  ): Promise<Started<Type>>;
  startCase(input: Start['input'], options?: CallOptions & { wait?: undefined }): Promise<Start['reply']>;
  /** Takes a running case to another version of its model. */
  migrateCase: WithDryRun<Operations['migrateCase']['input']>;
  /** Cancels what waits at some elements, and starts before others. */
  moveTokens: WithDryRun<Operations['moveTokens']['input']>;
}

/** The operations that send or get something other than plain JSON. */
interface Special {
  /** Deploys models with their resources: all or none. */
  deploy(input: { files: Upload[] }, options?: CallOptions): Promise<Deployment>;
  /** Checks files as a deployment would, and against the project. */
  checkModels(input: { files: Upload[]; withText?: boolean }, options?: CallOptions): Promise<Check>;
  /** Runs the steps of a scenario on these files. Nothing is stored. */
  simulate(input: { files: Upload[]; steps: JsonObject[] }, options?: CallOptions): Promise<Simulation>;
  getDossier(input: { id: string }, options?: CallOptions): Promise<{ dossier: JsonObject; etag: string }>;
  /** An object is a merge patch, and a list is a JSON Patch. `etag` is the one that was read, or `*`. */
  patchDossier(
    input: { id: string; etag: string; patch: JsonObject | JsonObject[] },
    options?: CallOptions & { wait?: undefined },
  ): Promise<{ dossier: JsonObject; etag: string }>;
  /** The stream fails if the export breaks off. */
  exportEventLog(
    input?: Operations['exportEventLog']['input'],
    options?: CallOptions,
  ): Promise<ReadableStream<Uint8Array>>;
}

/** A method for each operation of the API. It takes the fields of the path, the query and the body as one object. */
export type Client = Omit<Generated, keyof Special | keyof Dependent> & Special & Dependent;

type Input = Record<string, unknown>;

export function createClient(settings: ClientOptions): Client {
  /** The latest write that the lists have not been seen to show. */
  let unlisted: string | undefined;

  function exchange<Reply>(
    name: keyof Operations,
    input: Input,
    options: CallOptions = {},
    more?: Partial<Exchange<Reply>>,
  ) {
    const [method, template] = routes[name];
    const { path, rest } = fill(template, input);
    const isBody = method !== 'GET' && !more?.body;
    const { read = (response: Response) => response.json() as Promise<Reply>, ...others } = more ?? {};
    return send<Reply>(
      settings,
      {
        method,
        path: isBody ? path : path + queryOf(rest),
        body: isBody ? jsonOf(rest) : undefined,
        ...others,
        read(response) {
          unlisted = response.headers.get('caseline-write') ?? unlisted;
          return read(response);
        },
      },
      options,
    );
  }

  /** The lists are a moment behind. They are asked to wait for this client's latest write. */
  async function call(name: keyof Operations, input: Input, options?: CallOptions): Promise<Input> {
    const after = routes[name][2] === 'list' && input.after === undefined ? unlisted : undefined;
    const reply = await exchange<Input>(name, after ? { ...input, after } : input, options);
    if (after && after === unlisted && !reply.behind) unlisted = undefined;
    return reply;
  }

  const methodFor =
    (name: keyof Operations) =>
    (input: Input = {}, options?: CallOptions) => {
      const first = call(name, input, options);
      return Object.assign(first, {
        async *[Symbol.asyncIterator]() {
          for (let page = await first; ; page = await call(name, { ...input, cursor: page.next }, options)) {
            yield* page.items as unknown[];
            if (page.next === null) return;
          }
        },
      });
    };

  const read = async (response: Response) => ({
    dossier: (await response.json()) as JsonObject,
    etag: response.headers.get('etag') ?? '',
  });
  const special: Special = {
    deploy: ({ files }, options) => exchange('deploy', {}, options, { body: formOf(files) }),
    checkModels: ({ files, ...query }, options) => exchange('checkModels', query, options, { body: formOf(files) }),
    simulate: ({ files, steps }, options) => exchange('simulate', {}, options, { body: formOf(files, steps) }),
    getDossier: (input, options) => exchange('getDossier', input, options, { read }),
    patchDossier: ({ id, etag, patch }, options) =>
      exchange('patchDossier', { id }, options, {
        body: jsonOf(patch, `application/${Array.isArray(patch) ? 'json' : 'merge'}-patch+json`),
        headers: { 'if-match': etag },
        read,
      }),
    exportEventLog: (input = {}, options) =>
      exchange('exportEventLog', input, options, {
        mediaType: /^(text\/csv|application\/jsonl)/,
        read: async ({ body }) => body as ReadableStream<Uint8Array>,
      }),
  };

  const names = Object.keys(routes) as (keyof Operations)[];
  return { ...Object.fromEntries(names.map((name) => [name, methodFor(name)])), ...special } as Client;
}

function fill(template: string, input: Input): { path: string; rest: Input } {
  const rest = { ...input };
  const path = template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = rest[name];
    // Such a part would vanish from the path, and so lead to another route.
    if (typeof value !== 'string' || /^\.{0,2}$/.test(value)) throw new TypeError(`${template} needs "${name}".`);
    delete rest[name];
    return encodeURIComponent(value);
  });
  return { path, rest };
}

function queryOf(fields: Input): string {
  const pairs = Object.entries(fields).flatMap(([name, value]) =>
    [value ?? []].flat().map((each): [string, string] => [name, `${each}`]),
  );
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : '';
}

const jsonOf = (value: unknown, type = 'application/json'): Blob => new Blob([JSON.stringify(value)], { type });

function formOf(files: Upload[], steps?: Json): FormData {
  const form = new FormData();
  for (const { name, content } of files) form.append('file', new Blob([content as string | Blob]), name);
  if (steps) form.append('steps', JSON.stringify(steps));
  return form;
}
