// Users' text, as one line that can steer neither a terminal nor a spreadsheet.

const steering = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** JSON escapes only some of those characters by itself. */
export const jsonLine = (value: unknown): string =>
  JSON.stringify(value).replace(steering, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Also after a semicolon: in much of the world, a spreadsheet splits a line there. */
const beforeFormula = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;

export const csvLine = (cells: readonly (string | number | null)[]): string =>
  cells.map((cell) => (typeof cell === 'string' ? csvText(cell) : (cell ?? ''))).join(',');

function csvText(cell: string): string {
  const text = cell.replace(steering, ' ').replace(beforeFormula, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
