import type { Outcome } from './check-service.js';

export function hasFailed({ fault, results = [], leftBehind = [] }: Outcome) {
  return (
    fault !== undefined ||
    leftBehind.length > 0 ||
    results.some(({ status }) => status === 'FAILED')
  );
}

/** For each service: what was met, which assumptions failed, and what could not be removed. */
export function writeReport(outcomes: Outcome[]) {
  const lines = outcomes.flatMap((outcome) => [
    `${outcome.title}: ${summarize(outcome)}`,
    ...(outcome.results ?? [])
      .filter(({ status }) => status === 'FAILED')
      .map(({ assumption }) => `  FAILED: ${assumption}`),
    ...(outcome.leftBehind ?? []).map((what) => `  NOT CLEANED UP: ${what}`),
  ]);
  return ['', 'Report', ...lines.map((line) => `  ${line}`)].join('\n');
}

function summarize({ skipped, fault, met, results }: Outcome) {
  if (skipped) return `skipped (${skipped}).`;
  if (fault !== undefined) return `NOT CHECKED. ${fault.replaceAll('\n', '\n    ')}`;
  const count = (wanted) => results.filter(({ status }) => status === wanted).length;
  return `met ${met}. ${count('held')} held, ${count('FAILED')} failed, ${count('skipped')} skipped.`;
}
