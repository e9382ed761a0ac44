import { once } from 'node:events';
import { basename, dirname, sep } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { RESOURCE_FILE } from '../../engine/index.js';
import { MODEL_FILE } from '../../sdk/model-files.js';
import { Wakeup } from '../../streams/wakeup.js';
import { typesFileIn } from '../config-file.js';
import type { Sources } from './dev.types.js';

const CODE = /\.[cm]?[jt]sx?$/i;
const TEST = /\.(test|spec)\.\w+$/i;
const DATA = /\.(json|ya?ml|wsdl|xsd|xml)$/i;

/** An editor may write a file in several steps, and "save all" writes several files. */
const QUIET_MS = 100;

const isDeployed = (path: string): boolean => MODEL_FILE.test(path) || RESOURCE_FILE.test(path);

const isWithin = (path: string, folder: string): boolean => `${path}${sep}`.startsWith(`${folder}${sep}`);

/** Tells when a project's code, contracts or models change. Other files may be its handlers' own output. */
export class ProjectWatcher {
  readonly #folder: string;
  readonly #watcher: FSWatcher;
  readonly #ready: Promise<unknown>;
  readonly #changed = new Set<string>();
  readonly #wakeup = new Wakeup();
  #sources: Sources = { models: [], loaded: [] };
  #hasLoaded = true;
  #changedAt = 0;

  constructor(folder: string) {
    this.#folder = folder;
    const ignored = (path: string) => path !== folder && /^(\.|node_modules$)/.test(basename(path));
    this.#watcher = watch(folder, { ignored, ignoreInitial: true, ignorePermissionErrors: true });
    this.#ready = once(this.#watcher, 'ready').catch(() => {});
    this.#watcher.on('error', (error) => console.error(`Some changes may go unnoticed: ${(error as Error).message}`));
    this.#watcher.on('all', (_, path) => {
      if (!this.#isCode(path) && !this.#isModel(path)) return;
      this.#changed.add(path);
      this.#changedAt = Date.now();
      this.#wakeup.notify();
    });
  }

  /** They may lie outside the project's folder. A project that failed to load has named none. */
  async include(sources: Sources | undefined): Promise<void> {
    this.#hasLoaded = sources !== undefined;
    if (!sources) return;
    this.#sources = sources;
    await this.#ready;
    this.#watcher.add([...sources.models, ...sources.loaded].filter((path) => !isWithin(path, this.#folder)));
  }

  /** What changes while one batch is being dealt with comes in the next. */
  async *changes(signal: AbortSignal): AsyncIterable<{ paths: string[]; needsLoad: boolean }> {
    while (!signal.aborted) {
      const restMs = this.#changed.size > 0 ? this.#changedAt + QUIET_MS - Date.now() : undefined;
      if (restMs === undefined || restMs > 0) await this.#wakeup.wait(signal, restMs);
      else {
        const paths = [...this.#changed].sort();
        this.#changed.clear();
        yield { paths, needsLoad: !this.#hasLoaded || paths.some((path) => this.#isCode(path)) };
      }
    }
  }

  close(): Promise<void> {
    return this.#watcher.close();
  }

  #isCode(path: string): boolean {
    if (path === typesFileIn(this.#folder)) return false;
    // After a failure, any file that the config might name may be the one that is mended.
    if (this.#sources.loaded.includes(path) || (!this.#hasLoaded && (DATA.test(path) || isDeployed(path)))) return true;
    return CODE.test(path) && !TEST.test(path);
  }

  #isModel(path: string): boolean {
    // A model that is named by itself has its forms and its schema beside it.
    return (
      isDeployed(path) && this.#sources.models.some((each) => isWithin(path, isDeployed(each) ? dirname(each) : each))
    );
  }
}
