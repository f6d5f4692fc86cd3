export function quantile(values: number[], share: number): number {
  const sorted = values.toSorted((first, second) => first - second);
  const place = (sorted.length - 1) * share;
  return sorted[Math.floor(place)]! * (1 - (place % 1)) + sorted[Math.ceil(place)]! * (place % 1);
}

export const median = (values: number[]): number => quantile(values, 0.5);

/** The median, and the quartiles in brackets. */
export function spread(values: number[], digits = 0): string {
  const [low, middle, high] = [0.25, 0.5, 0.75].map((share) =>
    quantile(values, share).toFixed(digits),
  );
  return `${middle} (${low}–${high})`;
}

/** Round by round, so that a slow moment of the machine falls on both sides. */
export function ratio(values: number[], against: number[]): string {
  return spread(
    values.map((value, round) => value / against[round]!),
    2,
  );
}

/** Of the line that fits the points best, by least squares. */
export function slope(xs: number[], ys: number[]): number {
  const mean = xs.reduce((sum, x) => sum + x) / xs.length;
  const weigh = (values: number[]): number =>
    values.reduce((sum, value, index) => sum + (xs[index]! - mean) * value, 0);
  return weigh(ys) / weigh(xs);
}

export function printTable(title: string, rows: string[][]): void {
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => row[column]!.length)));
  const lines = rows.map((row) =>
    row.map((cell, column) => cell.padEnd(widths[column]!)).join('  '),
  );
  console.log(`\n${title}\n${lines.map((line) => `  ${line.trimEnd()}`).join('\n')}`);
}
