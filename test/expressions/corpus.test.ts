import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { SaxesParser, type SaxesTagPlain } from 'saxes';
import { describe, expect, test } from 'vitest';
import { ExpressionError } from '../../engine/expressions/expression.js';
import { compileFeel } from '../../engine/expressions/feel.js';
import { compileJavaScript, loadSandbox } from '../../engine/expressions/javascript/compile.js';
import { compileJuel } from '../../engine/expressions/juel/compile.js';
import { compilation, evaluator } from './environment.js';

/** Other people's models and recordings of Camunda 7. They are kept outside the repository. */
const CORPUS = process.env.CORPUS_DIR ?? fileURLToPath(new URL('../../../shared/corpus', import.meta.url));

function sourcesIn(folders: string[]) {
  const found = { juel: new Set<string>(), feel: new Set<string>(), javascript: new Set<string>() };
  const files = folders.flatMap((folder) =>
    readdirSync(join(CORPUS, folder), { recursive: true, encoding: 'utf8' })
      .filter((file) => /\.bpmn(20\.xml)?$/.test(file))
      .map((file) => join(CORPUS, folder, file)),
  );
  for (const file of files) {
    const xml = readFileSync(file, 'utf8');
    const sort = (text: string) => {
      if (xml.includes('<zeebe:') && text.startsWith('=')) found.feel.add(text.slice(1));
      else if (/[$#]\{/.test(text)) found.juel.add(text);
    };
    const open: { tag: SaxesTagPlain; text: string }[] = [];
    const parser = new SaxesParser();
    const addText = (text: string) => {
      const element = open.at(-1);
      if (element) element.text += text;
    };
    parser.on('text', addText);
    parser.on('cdata', addText);
    parser.on('opentag', (tag) => open.push({ tag, text: '' }));
    parser.on('closetag', ({ name, attributes }) => {
      const text = open.pop()?.text.trim() ?? '';
      if (/documentation$|:?text$/.test(name)) return;
      for (const [key, value] of Object.entries(attributes)) if (key !== 'name') sort(value);
      const { scriptFormat, language } = { ...(/script$/.test(name) && open.at(-1)?.tag.attributes), ...attributes };
      const format = (scriptFormat ?? language ?? 'juel').toLowerCase();
      if (/^(javascript|js|ecmascript)$/.test(format)) found.javascript.add(text);
      else if (format === 'juel' || format === 'feel') sort(text);
    });
    parser.write(xml).close();
  }
  return found;
}

describe.skipIf(!existsSync(CORPUS))('the corpus', () => {
  test('JUEL gives what Camunda 7 gave', () => {
    const lines = readFileSync(join(CORPUS, 'traces/juel.jsonl'), 'utf8').trim().split('\n');
    const recorded = lines.map((line) => JSON.parse(line));

    const ours = recorded.map(({ expression, variables }) => {
      try {
        return { expression, variables, value: evaluator(compileJuel)(expression, variables) };
      } catch (error) {
        return { expression, variables, error: error instanceof ExpressionError };
      }
    });

    expect(ours).toEqual(recorded);
  });

  test('every expression and script in the models compiles', async () => {
    await loadSandbox();
    const { juel, feel, javascript } = sourcesIn(['production', 'traces/engine-tests', 'traces/generated']);

    const refused = (
      [
        [juel, compileJuel],
        [feel, compileFeel],
        [javascript, compileJavaScript],
      ] as const
    ).flatMap(([sources, compile]) =>
      [...sources].flatMap((source) => {
        try {
          compile(source, compilation());
          return [];
        } catch (error) {
          return [`${source}: ${error}`];
        }
      }),
    );

    expect(refused).toEqual([]);
    expect(Math.min(juel.size, feel.size, javascript.size)).toBeGreaterThan(0);
  });
});
