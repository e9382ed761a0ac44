import { type Expression, ExpressionError } from '../expressions/expression.js';
import { compileFeel } from '../expressions/feel.js';
import { compileJuel } from '../expressions/juel/compile.js';
import type { Reading } from './reading.js';
import { MAX_EXPRESSION_LENGTH } from './setting.js';
import { attribute, type XmlElement } from './xml.js';

const FEEL_LANGUAGE = /\bfeel\b|omg\.org\/spec\/DMN\//i;
/** XPath is BPMN's default, and tools write it out whatever the text is in. */
const NO_PARTICULAR_LANGUAGE = /^juel$|\/XPath$/i;

export function readCondition(flowId: string, xml: XmlElement, reading: Reading): Expression | null {
  try {
    return compile(xml.text.trim(), attribute(xml, 'language'), reading);
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    reading.findings.error(flowId, {
      code: 'INVALID_CONDITION',
      message: `The condition of flow "${flowId}" cannot be used: ${error.message}.`,
      fix: 'Write it in FEEL, as in "= amount > 100", or in JUEL over variables, as in "${amount > 100}".',
    });
    return null;
  }
}

function compile(
  source: string,
  language: string | undefined,
  { expressionLanguage = '', compileBudget }: Reading,
): Expression {
  if (source === '') throw new ExpressionError('it is empty');
  if (source.length > MAX_EXPRESSION_LENGTH)
    throw new ExpressionError(`it is longer than ${MAX_EXPRESSION_LENGTH} characters`);
  if (language && FEEL_LANGUAGE.test(language)) return compileFeel(source.replace(/^=/, ''), compileBudget);
  if (language && !NO_PARTICULAR_LANGUAGE.test(language)) {
    throw new ExpressionError(`the language "${language}" is not supported`);
  }
  if (source.startsWith('=')) return compileFeel(source.slice(1), compileBudget);
  if (/[$#]\{/.test(source)) return compileJuel(source);
  if (!language && FEEL_LANGUAGE.test(expressionLanguage)) return compileFeel(source, compileBudget);
  throw new ExpressionError('it neither starts with "=" nor contains "${…}"');
}
