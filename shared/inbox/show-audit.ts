import { button, make, makeName, makeText } from '../chat/dom.js';
import type { AuditQuery, AuditRecord } from '../client/index.js';
import type { Desk } from './desk.js';
import {
  showAnswers,
  showDecision,
  showFailure,
  showField,
  showJson,
  showKey,
  showSteps,
  showTime,
} from './show-parts.js';

/** The audit's filters, and the newest records that pass them. */
export function showAudit(desk: Desk): HTMLElement[] {
  const { labels } = desk;
  const createInput = (type: string): HTMLInputElement =>
    Object.assign(make('input', 'input'), { type, autocapitalize: 'off', spellcheck: false });
  const [user, tool] = [createInput('text'), Object.assign(createInput('text'), { maxLength: 64 })];
  const [from, to] = [createInput('date'), createInput('date')];
  const form = make(
    'form',
    'filters',
    showField(labels.user, user),
    showField(labels.tool, tool),
    showField(labels.from, from),
    showField(labels.to, to),
    make('button', 'button search', labels.search),
  );
  const records = make('div', 'list');

  function search(): void {
    const [userId, name] = [user, tool].map(({ value }) => value.trim() || undefined);
    const query = {
      userId,
      tool: name,
      since: startDay(from.value, 0),
      until: startDay(to.value, 1),
    };
    const place = make('div', 'list');
    records.replaceChildren(place);
    void showPage(desk, query, place);
  }
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    search();
  });
  search();
  return [form, records];
}

/** In the reader's zone, as the times are. */
function startDay(date: string, daysLater: number): Date | undefined {
  if (!date) return undefined;
  const start = new Date(`${date}T00:00`);
  start.setDate(start.getDate() + daysLater);
  return start;
}

/** An answer that comes after the filters have changed finds its place gone, and is not shown. */
async function showPage(desk: Desk, query: AuditQuery, place: HTMLElement): Promise<void> {
  const { client, labels } = desk;
  const hadFocus = place.matches(':focus-within');
  place.replaceChildren(make('p', 'progress', labels.loading));
  try {
    const { records, nextCursor: cursor } = await client.listAudit(query);
    const next: HTMLElement = make('div', 'list');
    if (cursor)
      next.append(button('more', labels.more, () => showPage(desk, { ...query, cursor }, next)));
    else if (records.length === 0 && !query.cursor)
      next.append(make('p', 'notice', labels.noRecords));
    const cards = records.map((record) => showRecord(desk, record));
    place.replaceWith(...cards, next);
    if (hadFocus) cards[0]?.querySelector('summary')?.focus();
  } catch (error) {
    place.replaceChildren(showFailure(desk, error, () => showPage(desk, query, place)));
  }
}

function showRecord(desk: Desk, record: AuditRecord): HTMLElement {
  const { labels } = desk;
  const { tool, userId, createdAt, summaries, decisions, outcome } = record;
  const { status, receipt, result } = outcome;
  const statuses = { ...labels, not_done: labels.notDone, partly_done: labels.partlyDone };
  return make(
    'article',
    'record',
    make('p', '', make('strong', '', tool), ' ', make('span', `badge ${status}`, statuses[status])),
    make('small', '', makeName(userId), ' · ', showTime(desk, createdAt)),
    ...summaries.map(({ summary }) => makeText('p', 'summary', summary)),
    ...showAnswers(desk, record),
    ...decisions.map((decision) => showDecision(labels, decision)),
    showSteps(labels, record.steps) ?? showKey(labels.key, record.idempotencyKey),
    result?.status === 'Error' && makeText('p', 'reason', result.error.message),
    receipt !== undefined && makeText('p', 'text', receipt),
    make('details', '', make('summary', '', labels.wholeRecord), showJson(record)),
  );
}
