import { labelFailure } from '../chat/chat-state.js';
import { button, make, makeName, makeText } from '../chat/dom.js';
import { showDisplay } from '../chat/show-parts.js';
import type { AgentError, AuditRecord, Display, RuleDecision, StepView } from '../client/index.js';
import type { Desk } from './desk.js';
import type { InboxLabels } from './labels.js';

type Label = keyof InboxLabels;

const PROBLEMS: Record<string, Label> = {
  own_request: 'ownRequest',
  not_an_auditor: 'notAuditor',
  audit_not_kept: 'noAudit',
};
const STEPS: Record<StepView['status'], Label> = {
  begun: 'stepBegun',
  pending: 'pending',
  in_doubt: 'unknown',
  done: 'done',
  failed: 'notDone',
  undo_in_doubt: 'undoInDoubt',
  undo_failed: 'undoFailed',
  undone: 'undone',
};
// A mark and words as well as a colour, which not everyone can tell apart.
const VERDICTS: Record<RuleDecision['verdict'], [mark: string, Label]> = {
  allowed: ['✓', 'ruleAllowed'],
  refused: ['✗', 'ruleRefused'],
  would_refuse: ['!', 'ruleWouldRefuse'],
};
const WITH_ZONE: Intl.DateTimeFormatOptions = {
  ...{ year: 'numeric', month: 'short', day: 'numeric' },
  ...{ hour: 'numeric', minute: '2-digit', timeZoneName: 'short' },
};

/** Shows a failure, and tells the page of it. Staff get the agent's own words too. */
export function showFailure(desk: Desk, error: unknown, retry?: () => unknown): HTMLElement {
  const { code, message } = error as AgentError;
  const { labels } = desk;
  desk.report(error);
  const label = PROBLEMS[code] ?? labelFailure(error);
  const words = make('p', '', labels[label], ' ', label === 'failed' && make('small', '', message));
  const card = make('div', 'failure', words, retry && button('retry', labels.retry, retry));
  return Object.assign(card, { role: 'alert' });
}

export function showTime({ locale }: Desk, dateTime: string): HTMLElement {
  const text = new Date(dateTime).toLocaleString(locale, WITH_ZONE);
  return Object.assign(make('time', '', text), { dateTime });
}

export function showJson(value: unknown): HTMLElement {
  return Object.assign(make('pre', 'json', JSON.stringify(value, null, 2)), { dir: 'ltr' });
}

/** Staff must see all that the user was shown, also what this page has no renderer for. */
export function showAnyDisplay({ renderers, labels }: Desk, display: Display): HTMLElement {
  const card = showDisplay(display, renderers, labels, false);
  return card.hidden ? showJson(display) : card;
}

/** Who did what and when, with their note. */
function showAnswer(
  desk: Desk,
  label: Label,
  { by, at, note }: { by: string; at: string; note?: string },
): HTMLElement {
  const who = [`${desk.labels[label]} `, makeName(by), ' · ', showTime(desk, at)];
  return make('p', 'answer', ...who, !!note && makeText('span', 'text', ` ${note}`));
}

export function showAnswers(
  desk: Desk,
  { approvals = [], refusal, resolutions = [] }: Partial<AuditRecord>,
): HTMLElement[] {
  const resolvedBy = (happened?: boolean): Label =>
    happened === undefined ? 'closedBy' : happened ? 'happenedBy' : 'didNotHappenBy';
  return [
    ...approvals.map((one) => showAnswer(desk, 'approvedBy', one)),
    ...(refusal ? [showAnswer(desk, 'refusedBy', refusal)] : []),
    ...resolutions.map((one) => showAnswer(desk, resolvedBy(one.happened), one)),
  ];
}

export function showKey(label: string, key: string): HTMLElement {
  return make('small', '', `${label}: `, make('code', 'key', key));
}

/** Each step of an action, with the keys to look for at its provider. */
export function showSteps(labels: InboxLabels, steps?: StepView[]): HTMLElement | undefined {
  const rows = steps?.map(({ name, status, key, undoKey, error }) =>
    make(
      'li',
      'step',
      `${name} `,
      make('span', `badge ${status}`, labels[STEPS[status]]),
      !!error && makeText('p', '', error),
      showKey(labels.key, key),
      !!undoKey && showKey(labels.undoKey, undoKey),
    ),
  );
  return rows && make('ol', 'steps', ...rows);
}

export function showDecision(labels: InboxLabels, decision: RuleDecision): HTMLElement {
  const { rule, verdict, detail } = decision;
  const [mark, label] = VERDICTS[verdict];
  const words = make('strong', '', `${mark} ${labels[label]}`);
  return make(
    'p',
    `decision ${verdict}`,
    make('code', '', rule),
    ' ',
    words,
    detail && `: ${detail}`,
  );
}

export function showField(label: string, input: HTMLElement): HTMLElement {
  return make('label', 'field', make('small', '', label), input);
}
