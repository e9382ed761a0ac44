import { isValueMethod } from '../java/invoke.js';

const GLOBALS = new Set([
  ...['Array', 'ArrayBuffer', 'Atomics', 'BigInt', 'Boolean', 'DataView', 'Date', 'Error', 'Function', 'Iterator'],
  ...['JSON', 'Map', 'Math', 'Number', 'Object', 'Promise', 'Proxy', 'Reflect', 'RegExp', 'Set', 'String', 'Symbol'],
  ...['Uint8Array', 'arguments', 'globalThis', 'super', 'this'],
  ...['BpmnError', 'Java', 'S', 'connector', 'console', 'execution', 'java', 'org', 'print', 'task'],
]);

const NATIVE_METHODS = new Set(
  [Object, String, Number, Array, Date].flatMap(({ prototype }) => Object.getOwnPropertyNames(prototype)),
);

/** A slash starts a regular expression only where no operand comes before it. */
const NOT_CODE =
  /\/\/.*|\/\*[\s\S]*?\*\/|(["'])(?:\\[\s\S]|(?!\1)[^\\\n])*\1|`(?:\\[\s\S]|[^\\`])*`|\/(?<=(?:^|[(,=:[!&|?{;>]|\s\+|\breturn)\s*\/)(?:\\.|\[(?:\\.|[^\\\]\n])*\]|[^\\/[\n])+\//g;

const NAME = /[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;
const WHOLE_NAME = String.raw`(?<![\p{ID_Continue}$]|(?<!\.\.)\.\s*)${NAME.source}`;
const CALL = new RegExp(String.raw`(${WHOLE_NAME})\s*\??\.\s*(${NAME.source})\s*\(`, 'gu');

/** Each captures text in which every name is one that the script gives. */
const DECLARATIONS = [
  String.raw`\b(?:var|let|const|function|class)\s+(${NAME.source}(?:\s*,\s*${NAME.source})*)`,
  String.raw`\b(?:var|let|const)\s*([[{][^=;]*)`,
  String.raw`(${WHOLE_NAME})\s*=(?!=)`,
  String.raw`\((?<!\b(?:if|for|while|switch|with)\s*\()([^()]*)\)\s*(?:\{|=>)`,
].map((pattern) => new RegExp(pattern, 'gu'));

/** Each `bean.method` that only the project's functions could supply. It scans text, so it knows nothing of scopes. */
export function findBeanCalls(source: string): string[] {
  const code = source.replace(NOT_CODE, codeWithin);
  const declared = new Set(
    DECLARATIONS.flatMap((pattern) => [...code.matchAll(pattern)].flatMap(([, names]) => names?.match(NAME) ?? [])),
  );
  const calls = [...code.matchAll(CALL)]
    .filter(([, name = '']) => !GLOBALS.has(name) && !declared.has(name))
    .filter(([, , method = '']) => !NATIVE_METHODS.has(method) && !isValueMethod(method));
  return [...new Set(calls.map(([, name, method]) => `${name}.${method}`))];
}

function codeWithin(text: string): string {
  if (/^\/[/*]/.test(text)) return ' ';
  const placeholders = text.startsWith('`') ? [...text.matchAll(/\$\{([^{}]*)\}/g)] : [];
  return `[${placeholders.map(([, code = '']) => code.replace(NOT_CODE, codeWithin))}]`;
}
