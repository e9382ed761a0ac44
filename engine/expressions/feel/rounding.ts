/** The scales that DMN allows. */
const SCALES = { least: -6111, most: 6176 };

/** Moves the point in the number's text. Multiplying by 100 would make 1.15 into 114.99999999999999. */
function shifted(number: number, places: number): number {
  const [digits, exponent] = number.toExponential().split('e');
  return Number(`${digits}e${Number(exponent) + places}`);
}

const rounding = (toWhole: (number: number) => number) => (number: unknown, scale: unknown) => {
  if (typeof number !== 'number' || !Number.isFinite(number) || typeof scale !== 'number') return null;
  if (!(scale >= SCALES.least && scale <= SCALES.most)) return null;
  const places = Math.trunc(scale);
  const large = shifted(number, places);
  return Number.isFinite(large) ? shifted(toWhole(large), -places) : number;
};

/** Treats a negative number as its mirror image. */
const bySize = (toWhole: (size: number) => number) =>
  rounding((number) => Math.sign(number) * toWhole(Math.abs(number)));

/** FEEL's ways to round to a number of decimal places. */
export const ROUNDINGS = new Map([
  ['floor', rounding(Math.floor)],
  ['ceiling', rounding(Math.ceil)],
  ['decimal', bySize((size) => (size % 2 === 0.5 ? Math.floor(size) : Math.round(size)))],
  ['round up', bySize(Math.ceil)],
  ['round down', bySize(Math.floor)],
  ['round half up', bySize(Math.round)],
  ['round half down', bySize((size) => (size % 1 === 0.5 ? Math.floor(size) : Math.round(size)))],
]);
