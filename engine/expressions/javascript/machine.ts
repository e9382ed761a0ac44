import releaseVariant from '@jitl/quickjs-wasmfile-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSEmscriptenModule,
  type QuickJSSyncVariant,
} from 'quickjs-emscripten-core';
import { MemoryImage } from './memory-image.js';

// TypeScript has these only among its types for browsers.
declare const WebAssembly: {
  Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer; grow(): number };
  RuntimeError: ErrorConstructor;
};

/** Of 64 KB each. */
const MEMORY_PAGES = 1024;
/** Small enough that QuickJS usually reports an overflow before Node's own stack is full. */
const STACK_BYTES = 128 * 1024;

export const isCrash = (error: unknown): boolean => error instanceof WebAssembly.RuntimeError;

/** It is full when it is asked to grow. QuickJS's own limit does not count what WebAssembly allocates. */
class FixedMemory extends WebAssembly.Memory {
  isFull = false;

  constructor() {
    super({ initial: MEMORY_PAGES, maximum: MEMORY_PAGES });
  }

  override grow(): number {
    this.isFull = true;
    throw new RangeError('The sandbox has a fixed size.');
  }
}

/**
 * QuickJS in a memory of its own, which is put back to an image before each use. That undoes whatever the last use
 * did, even if it was stopped halfway through an allocation. So no handle needs disposing.
 */
export class Machine {
  readonly #memory: FixedMemory;
  readonly #module: QuickJSEmscriptenModule;
  #image: MemoryImage | undefined;

  private constructor(
    readonly context: QuickJSContext,
    memory: FixedMemory,
    module: QuickJSEmscriptenModule,
  ) {
    this.#memory = memory;
    this.#module = module;
  }

  static async load(): Promise<Machine> {
    const memory = new FixedMemory();
    // The package's types describe its CommonJS build.
    const variant = newVariant(releaseVariant as unknown as QuickJSSyncVariant, { wasmMemory: memory });
    const quickJs = await newQuickJSWASMModuleFromVariant(variant);
    const context = quickJs.newRuntime({ maxStackSizeBytes: STACK_BYTES }).newContext();
    return new Machine(context, memory, Reflect.get(quickJs, 'module'));
  }

  /** Whether an allocation has failed since the last reset. */
  get isFull(): boolean {
    return this.#memory.isFull;
  }

  /** The library copies a string in without checking that it found room. */
  hasRoomFor(text: string): boolean {
    this.#module._free(this.#module._malloc(3 * text.length + 1));
    return !this.isFull;
  }

  /** Handles that were made before this stay valid for ever. */
  takeImage(): void {
    this.#image = new MemoryImage(this.#memory.buffer);
  }

  fromImage<Result>(work: () => Result): Result {
    this.#image?.restore();
    this.#memory.isFull = false;
    return this.#keepingStackPointer(work);
  }

  /**
   * The stack pointer is not in the memory, and code that is stopped leaves it where it was. Emscripten puts it back
   * after a wrapped call that passes a string, and offers no other way.
   */
  #keepingStackPointer<Result>(work: () => Result): Result {
    let outcome!: { result: Result } | { error: unknown };
    Reflect.set(this.#module, '_work', () => {
      try {
        outcome = { result: work() };
      } catch (error) {
        outcome = { error };
      }
    });
    this.#module.cwrap('work', null, ['string'])('');
    Reflect.set(this.#module, '_work', undefined);
    if ('error' in outcome) throw outcome.error;
    return outcome.result;
  }
}
