import type { Envelope } from '../../shared/result/envelope.js';
import type { Call, Receipt, Turn } from '../../shared/client/index.js';
import { plainLine, plainText } from './plain-text.js';

const LONGEST_RESULT = 240;
const RECEIPT_MARKS: Record<Receipt['status'], string> = {
  done: '✓',
  not_done: '✗',
  pending: '…',
  unknown: '?',
};
const CUT_SHORT = '! The agent reached its step limit, so some work may be left undone.';

/** Each call with its repairs and result, then the reply and its receipts. */
export function formatTurn({
  calls = [],
  reply = '',
  receipts = [],
  cutShort,
  confirmation,
}: Partial<Turn>): string {
  // What is being approved must stand right above the question, whatever the reply says.
  const summary = confirmation?.summary ?? '';
  const prose = reply.endsWith(summary) ? reply.slice(0, reply.length - summary.length) : reply;
  const notes = [...receipts.map(formatReceipt), ...(cutShort ? [CUT_SHORT] : [])];
  return [
    ...calls.flatMap(formatCall),
    ...formatSpeech(prose),
    ...notes.map((note) => `  ${plainLine(note)}`),
    ...formatSpeech(summary),
  ].join('\n');
}

/** Later lines are indented further than a receipt, so that the model cannot write one. */
function formatSpeech(text: string): string[] {
  const said = plainText(text).trimEnd();
  return said ? [`agent> ${said.replace(/\n(?!\n)/g, '\n       ')}`] : [];
}

function formatReceipt({ status, text }: Receipt): string {
  // A newer agent may have more statuses.
  return `${RECEIPT_MARKS[status] ?? `[${status}]`} ${text}`;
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
