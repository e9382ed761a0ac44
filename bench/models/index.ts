import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

const modelIn = (file: string) => ({ xml: () => readFileSync(new URL(file, import.meta.url), 'utf8') });

/** Three queued tasks that do nothing. */
export const threeSteps = modelIn('three-steps.bpmn');

/** A task adds up the lines, a person approves, a message says that it is paid, a second passes, and a task ships it. */
export const order = modelIn('order.bpmn');

/** 300 bytes. */
export const dossier = { applicant: 'Harbour Bakery', amount: 1270, note: 'x'.repeat(245) };

/** 10 KB, which compress no better than real data. */
export const orderDossier = {
  customer: 'Harbour Bakery',
  lines: Array.from({ length: 80 }, (_, index) => ({
    article: createHash('sha256').update(`${index}`).digest('hex').slice(0, 32),
    description: `Flour, type ${400 + 5 * index}, in a sack of ${5 + (index % 20)} kg`,
    quantity: 1 + (index % 7),
    price: 1200 + 37 * index,
  })),
};
