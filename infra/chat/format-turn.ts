import type { Envelope } from '../../shared/result/envelope.js';
import type { Call, Display, Message, Receipt, Turn } from '../../shared/client/index.js';
import { plainLine, plainText } from './plain-text.js';

const LONGEST_RESULT = 240;
const RECEIPT_MARKS: Record<Receipt['status'], string> = {
  done: '✓',
  not_done: '✗',
  partly_done: '!',
  pending: '…',
  unknown: '?',
};
const CUT_SHORT = '! The agent reached its step limit, so some work may be left undone.';
const HANDED_OVER = '… Your messages go to staff, whose replies appear here.';

/** Each call with its repairs and result, then the reply with its receipts and displays. */
export function formatTurn({
  calls = [],
  reply = '',
  confirmation,
  ...notes
}: Partial<Turn>): string {
  // What is being approved must stand right above the question, whatever the reply says.
  const summary = confirmation?.summary ?? '';
  const prose = reply.endsWith(summary) ? reply.slice(0, reply.length - summary.length) : reply;
  return [
    ...calls.flatMap(formatCall),
    ...formatSpeech(leaveOutReceipts(prose, notes)),
    ...formatNotes(notes),
    ...formatSpeech(summary),
  ].join('\n');
}

/** A turn that a tool has ended has its receipts as its reply. */
function leaveOutReceipts(reply: string, { receipts = [] }: Partial<Turn>): string {
  const told = receipts.map(({ text }) => text).join('\n\n');
  return reply.endsWith(told) ? reply.slice(0, reply.length - told.length) : reply;
}

/** A message that no request was waiting for. */
export function formatMessage({ role, text, ...notes }: Message): string {
  return [
    ...formatSpeech(text, role === 'event' || role === 'staff' ? role : 'agent'),
    ...formatNotes(notes),
  ].join('\n');
}

function formatNotes({ receipts = [], displays = [], cutShort, stopped }: Partial<Turn>): string[] {
  return [
    ...receipts.map(formatReceipt),
    ...displays.map(formatDisplay),
    ...(cutShort ? [CUT_SHORT] : []),
    ...(stopped === 'handed_over' ? [HANDED_OVER] : []),
  ].map((note) => `  ${plainLine(note)}`);
}

/** Later lines are indented further than a receipt, so that the model cannot write one. */
function formatSpeech(text: string, speaker: 'agent' | 'event' | 'staff' = 'agent'): string[] {
  const said = plainText(text).trimEnd();
  return said ? [`${speaker}> ${said.replace(/\n(?!\n)/g, '\n       ')}`] : [];
}

function formatReceipt({ status, text }: Receipt): string {
  // A newer agent may have more statuses.
  return `${RECEIPT_MARKS[status] ?? `[${status}]`} ${text}`;
}

/** A link's address is written out, for the terminal to make clickable. */
function formatDisplay(display: Display): string {
  const { type, label, url } = display;
  const isWebLink = type === 'link' && typeof url === 'string' && /^https?:\/\//i.test(url);
  if (!isWebLink) return `▪ ${JSON.stringify(display)}`;
  return typeof label === 'string' && label ? `↗ ${label}: ${url}` : `↗ ${url}`;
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
