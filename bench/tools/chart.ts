import { type Figures, figure, percentile } from './statistics.js';

const [labelWidth, barsWidth, width, rowHeight] = [200, 440, 720, 24];

/** An SVG with a panel for each measure. A bar is a system's median, and the line on it its range. */
export function chartOf(bySystem: Map<string, Figures[]>, { measures, leftOut }): string {
  const parts: string[] = [];
  let y = 0;
  for (const measure of measures) {
    const rows = [...bySystem]
      .filter(([title, runs]) => !leftOut.includes(title) && measure in runs[0])
      .map(([title, runs]) => ({ title, values: runs.map((run) => run[measure]) }));
    const most = Math.max(...rows.flatMap(({ values }) => values));
    y += 1.5 * rowHeight;
    parts.push(`<text x="12" y="${y}" font-weight="bold">${measure}</text>`);
    for (const { title, values } of rows) {
      y += rowHeight;
      parts.push(barOf(title, values, barsWidth / most, y));
    }
  }
  const size = `width="${width}" height="${y + rowHeight}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="14">
<title>${measures.join('. ')}</title>
<rect ${size} fill="#fff"/>
${parts.join('\n')}
</svg>
`;
}

function barOf(title: string, values: number[], scale: number, y: number): string {
  const median = percentile(values, 0.5);
  const [least, middle, most] = [Math.min(...values), median, Math.max(...values)].map((each) =>
    Math.round(each * scale),
  );
  return `<g transform="translate(${labelWidth} ${y})"><text x="-8" text-anchor="end">${title}</text>
<rect y="-13" width="${middle}" height="16" fill="${title.startsWith('Caseline') ? '#4c8fd6' : '#b8bec6'}"/>
<path d="M${least} -9v8m0 -4H${most}m0 -4v8" stroke="#000" fill="none"/><text x="${most + 8}">${figure(median)}</text></g>`;
}
