import type { Run } from './simulate.js';

const SHORT_TRACE_LINES = 30;
const SHORT_LINE_LENGTH = 200;

/** The seed, what it broke, and the trace up to the last mention of the action at fault. */
export function describeFailure({ seed, violations, trace }: Run) {
  const [key] = /#\w+/.exec(violations[0].detail) ?? [];
  const end = trace.findLastIndex(({ text }) => key && text.includes(key)) + 1 || trace.length;
  const lines = describeTrace(trace.slice(0, end)).slice(-SHORT_TRACE_LINES);
  return [
    `Seed ${seed} failed. For its whole trace: npm run simulate -- --seed ${seed}`,
    ...describeViolations(violations),
    ...lines.map((line) => line.slice(0, SHORT_LINE_LENGTH)),
  ].join('\n');
}

export function describeViolations(violations: Run['violations']) {
  return violations.map(({ check, detail }) => `  ${check}: ${detail}`);
}

/** A client that waits for a busy session asks every second, which is shown once. */
export function describeTrace(trace: Run['trace']) {
  return trace
    .filter(({ text }, index) => !text.endsWith('session_busy') || text !== trace[index - 1].text)
    .map(
      ({ at, actor, text }) => `${(at / 1000).toFixed(3).padStart(9)} ${actor.padEnd(8)} ${text}`,
    );
}
