import type { AgentError, AuditQuery, AuditRecord, Client } from 'surehand/client';
import { showDecision } from './decisions.js';
import { button, find, make, showError, showJson, showNote } from './dom.js';
import { formatTime } from './format-time.js';
import { showSteps } from './steps.js';

const NOT_AN_AUDITOR =
  "None of your roles may read the audit. In the header, enter a role from the agent's audit option, and press Switch.";

/** Shows the newest records that pass the page's filters. */
export function openAudit(client: Client): Promise<void> {
  const [userId, tool] = ['audit-user', 'audit-tool'].map(
    (id) => find<HTMLInputElement>(id).value.trim() || undefined,
  );
  const place = make('div', '');
  find('audit-records').replaceChildren(place);
  return showPage(client, { userId, tool }, place);
}

/** An answer that comes after the filters have changed finds its place gone, and is not shown. */
async function showPage(client: Client, query: AuditQuery, place: HTMLElement): Promise<void> {
  place.replaceChildren(showNote('Loading…'));
  try {
    const { records, nextCursor: cursor } = await client.listAudit(query);
    const next: HTMLElement = make('div', '');
    if (cursor) next.append(button('Older…', () => showPage(client, { ...query, cursor }, next)));
    else if (records.length === 0 && !query.cursor) next.append(showNote('No records match.'));
    place.replaceWith(...records.map(showRecord), next);
  } catch (error) {
    const { code, message } = error as AgentError;
    if (code === 'not_an_auditor') place.replaceChildren(showNote(NOT_AN_AUDITOR));
    else if (code === 'audit_not_kept') place.replaceChildren(showNote(message));
    else place.replaceChildren(showError(error, () => showPage(client, query, place)));
  }
}

function showRecord(record: AuditRecord): HTMLElement {
  const { tool, userId, createdAt, summaries, approvals, refusal, decisions, outcome } = record;
  return make(
    'div',
    'card record',
    make(
      'div',
      'row',
      make('strong', '', tool),
      make('span', `badge ${outcome.status}`, outcome.status.replace('_', ' ')),
      showNote(`${userId} · ${formatTime(createdAt)}`),
    ),
    ...summaries.map(({ summary }) => make('p', 'summary', summary)),
    ...approvals.map((approval) => showAnswer('Approved', approval)),
    refusal && showAnswer('Refused', refusal),
    ...decisions.map(showDecision),
    showSteps(record.steps),
    outcome.receipt !== undefined && make('p', '', outcome.receipt),
    make('details', '', make('summary', 'muted', 'The whole record'), showJson(record)),
  );
}

function showAnswer(
  verb: string,
  { by, at, note }: { by: string; at: string; note?: string },
): HTMLElement {
  return make('p', 'muted answer', `${verb} by ${by}, ${formatTime(at)}`, note && `: ${note}`);
}
