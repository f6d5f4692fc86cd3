import { addUsage, NO_USAGE } from '../../shared/agent/conversation/usage.js';
import type { ItemDocument } from '../../shared/agent/storage/waiting-documents.js';
import { readWaiting } from '../../shared/agent/sessions/waiting-list.js';
import type { Usage } from '../../shared/api/agent-api.js';
import { plainLine, plainText } from '../chat/plain-text.js';
import { listHappenings, type Happening } from './list-happenings.js';
import type { SessionRecord } from './read-session.js';

const MARGIN = ' '.repeat('  00:00:00.000  '.length);

export function formatTimeline(record: SessionRecord): string {
  const { id, place, session, conversation, gaps, items } = record;
  const { turns } = conversation;
  const total = turns.reduce((sum, { usage }) => addUsage(sum, usage), NO_USAGE);
  const head = [
    `Session ${id}, in ${place}`,
    `User hash ${session.owner}`,
    `Began ${iso(session.createdAt)}, last used ${iso(session.lastUsedAt)}, expires ${iso(session.expiresAt)}`,
    `${turns.length} ${turns.length === 1 ? 'turn' : 'turns'}; ${formatUsage(total)}`,
    `Remembered for the session: ${session.state}`,
    ...gaps.map((gap) => `! ${gap}`),
  ];
  const bodies = turns.map((turn) => {
    const happenings = listHappenings(record, turn);
    const began = happenings[0] ? `, ${iso(happenings[0].at)}` : '';
    return [
      `Turn ${turn.start}${began}${turn.reply ? '' : ' (unfinished)'}`,
      ...happenings.flatMap(formatHappening),
      ...(turn.usage.steps > 0 ? [`${MARGIN}usage: ${formatUsage(turn.usage)}`] : []),
    ];
  });
  const open = listOpen(record);
  return [
    head.map(plainLine),
    ...bodies,
    ...(items.length > 0 ? [formatList('Staff inbox', items.map(describeItem))] : []),
    open.length > 0 ? formatList('Still open', open) : ['Nothing is open.'],
  ]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** Later lines of a message are marked, so that nobody can type a line of the timeline. */
function formatHappening({ at, label, text = '', notes = [] }: Happening): string[] {
  const said = plainText(text)
    .trimEnd()
    .replace(/[\n\u2028\u2029]/g, `\n${MARGIN}  | `);
  return [
    `  ${iso(at).slice(11, 23)}  ${plainLine(label)} ${said}`.trimEnd(),
    ...notes.map((note) => `${MARGIN}  ${plainLine(note)}`),
  ];
}

function formatList(title: string, lines: string[]): string[] {
  return [title, ...lines.map((line) => `  ${plainLine(line)}`)];
}

function formatUsage(usage: Usage): string {
  const { steps, inputTokens, cachedTokens, outputTokens, thinkingTokens } = usage;
  return `${steps} model ${steps === 1 ? 'step' : 'steps'}, ${inputTokens} tokens in (${cachedTokens} cached), ${outputTokens} out, ${thinkingTokens} thinking`;
}

function describeItem({ kind, waitingId, roles, createdAt, endsAt, closed }: ItemDocument): string {
  const what = kind === 'approval' ? `approval of call ${waitingId}` : 'hand-over';
  const ending = closed
    ? `${closed.how.replace('_', ' ')}${closed.by ? ` by ${closed.by}` : ''} at ${iso(closed.at)}`
    : `open until ${iso(endsAt)}`;
  return `${iso(createdAt)}  ${what}, for ${roles.join(' or ')}: ${ending}`;
}

function listOpen({ session, queuedInputs, deliveries }: SessionRecord): string[] {
  const { openTurn, leaseUntil, confirmation, handOver } = session;
  const lines: string[] = [];
  if (openTurn !== null) {
    const isHeld = leaseUntil && leaseUntil.getTime() > Date.now();
    const state = isHeld
      ? `An instance holds it until ${iso(leaseUntil)}`
      : 'Nothing is running it';
    lines.push(`Turn ${openTurn} is unfinished. ${state}.`);
  }
  if (confirmation)
    lines.push(`A confirmation, ${until(confirmation.expiresAt)}: ${confirmation.summary}`);
  for (const { step, index, name, status, itemId, endsAt } of readWaiting(session))
    lines.push(
      `Call ${step}.${index} of ${name} is ${itemId ? 'with staff' : status}, ${until(new Date(endsAt))}.`,
    );
  if (handOver) lines.push(`A hand-over to staff, ${until(handOver.endsAt)}.`);
  if (queuedInputs > 0) lines.push(`Queued inputs whose turns have not ended: ${queuedInputs}.`);
  if (deliveries > 0) lines.push(`Messages that deliver has not taken: ${deliveries}.`);
  return lines;
}

function until(end: Date): string {
  return `${end.getTime() > Date.now() ? 'until' : 'which ran out at'} ${iso(end)}`;
}

function iso(date: Date): string {
  return date.toISOString();
}
