import type { Functions, Json } from '../engine/index.js';
import type { Config } from './config.js';

/** By `name` or `bean.method`. A bean may be an instance of a class, and its methods keep their `this`. */
export function functionsOf({ functions = {} }: Pick<Config, 'functions'>): Functions {
  const entries = Object.entries(functions).flatMap(([name, given]) =>
    typeof given === 'function'
      ? [[name, given] as const]
      : methodsOf(given).map((method) => [`${name}.${method}`, Reflect.get(given, method).bind(given)] as const),
  );
  return new Map(entries as [string, (...parameters: Json[]) => unknown][]);
}

function methodsOf(bean: object): string[] {
  const names = new Set<string>();
  for (let level = bean; level && level !== Object.prototype; level = Object.getPrototypeOf(level)) {
    for (const name of Object.getOwnPropertyNames(level)) names.add(name);
  }
  return [...names].filter((name) => name !== 'constructor' && typeof Reflect.get(bean, name) === 'function');
}
