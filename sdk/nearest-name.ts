/** The known name that was most likely meant, if any is close. */
function nearestName(name: string, known: Iterable<string>): string | undefined {
  let nearest: string | undefined;
  let bound = Math.min(Math.ceil(name.length / 3), 5) + 1;
  for (const candidate of known) {
    if (Math.abs(candidate.length - name.length) >= bound) continue;
    const distance = editDistance(name.toLowerCase(), candidate.toLowerCase());
    if (distance < bound) [nearest, bound] = [candidate, distance];
  }
  return nearest;
}

/** A sentence to append to a message, or nothing. */
export function didYouMean(name: string, known: Iterable<string>): string {
  const nearest = nearestName(name, known);
  return nearest === undefined ? '' : ` Did you mean "${nearest}"?`;
}

function editDistance(from: string, to: string): number {
  const row = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (let line = 0; line < from.length; line++) {
    let diagonal = line;
    row[0] = line + 1;
    for (let column = 0; column < to.length; column++) {
      const [left, above] = [row[column] as number, row[column + 1] as number];
      row[column + 1] = Math.min(left + 1, above + 1, diagonal + (from[line] === to[column] ? 0 : 1));
      diagonal = above;
    }
  }
  return row[to.length] as number;
}
