const utf8 = new TextDecoder('utf-8', { fatal: true });
const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** A whole number that a double cannot hold becomes a string: rounded, a 64-bit id would name something else. */
export function parseJson(source: Buffer | string): unknown {
  const text = typeof source === 'string' ? source : utf8.decode(source);
  const parsed = JSON.parse(text);
  if (!/\d{16}/.test(text)) return parsed;
  const losesDigits = (token: string): boolean => /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token));
  return JSON.parse(text.replace(stringOrNumber, (token) => (losesDigits(token) ? `"${token}"` : token)));
}
