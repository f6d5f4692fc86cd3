import type { Envelope } from '../../shared/result/envelope.js';
import type { Call, Turn } from '../../shared/client/index.js';
import { plainLine, plainText } from './plain-text.js';

const LONGEST_RESULT = 240;

/** Each call with its repairs and result, then the reply. */
export function formatTurn({
  calls = [],
  reply,
  confirmation,
}: Pick<Turn, 'reply' | 'confirmation' | 'calls'>): string {
  // What is being approved must be on screen, whatever the reply says.
  const unsaid =
    confirmation && !reply.includes(confirmation.summary) ? `\n${confirmation.summary}` : '';
  const said = plainText(reply + unsaid).replaceAll('\n', '\n       ');
  return [...calls.flatMap(formatCall), `agent> ${said}`].join('\n');
}

function formatCall({ name, args, repairs = [], result }: Call): string[] {
  return [
    `→ ${name} ${JSON.stringify(args)}`,
    ...repairs.map(({ path, rule }) => `~ repaired ${path || 'the arguments'}: ${rule}`),
    ...(result ? [`← ${formatResult(result)}`] : []),
  ].map((line) => `  ${plainLine(line)}`);
}

function formatResult(envelope: Envelope): string {
  if (envelope.status === 'Error') return `Error ${envelope.error.code}: ${envelope.error.message}`;
  if (envelope.status !== 'Success') return envelope.status;
  const text = JSON.stringify(envelope.result ?? null);
  return `Success ${text.length > LONGEST_RESULT ? `${text.slice(0, LONGEST_RESULT)}…` : text}`;
}
