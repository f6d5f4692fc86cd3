import { make, makeName, makeText } from '../chat/dom.js';
import type { InboxItem, Stuck } from '../client/index.js';
import type { Desk } from './desk.js';
import type { InboxLabels } from './labels.js';
import { showAnswers, showAnyDisplay, showKey, showSteps, showTime } from './show-parts.js';

const REASONS: Record<Stuck['reason'], keyof InboxLabels> = {
  unknown_outcome: 'stuckUnknown',
  out_of_time: 'stuckOutOfTime',
  tool_gone: 'stuckToolGone',
  not_undone: 'stuckNotUndone',
  handler: 'stuckHandler',
};

export function showKind(labels: InboxLabels, { kind, failure }: InboxItem): string {
  const kinds = { approval: labels.approval, hand_over: labels.handOver, stuck: labels.stuck };
  return failure ? labels.approvedNotDone : kinds[kind];
}

/** What an item is about, and what has happened to it so far. */
export function showFacts(desk: Desk, item: InboxItem): HTMLElement {
  const { labels } = desk;
  const { kind, userId, tool, summary, display, locale = 'en', stuck, failure } = item;
  const heading = make('h2', '', showKind(labels, item), ' · ', makeName(userId));
  // In German, 1.500 is fifteen hundred.
  const language = new Intl.DisplayNames(desk.locale, { type: 'language' }).of(locale);
  return make(
    'div',
    failure || stuck ? 'facts failed' : 'facts',
    Object.assign(heading, { tabIndex: -1 }),
    makeText('p', 'summary', summary),
    display && showAnyDisplay(desk, display),
    failure && makeText('p', 'reason', failure.reason),
    stuck && make('p', 'reason', labels[REASONS[stuck.reason]], stuck.detail && ` ${stuck.detail}`),
    stuck && (showSteps(labels, stuck.steps) ?? showKey(labels.key, stuck.idempotencyKey)),
    ...showAnswers(desk, { approvals: item.approvals, resolutions: item.resolutions }),
    make('small', '', make('code', '', tool), kind !== 'hand_over' && ` · ${language}`),
    // Each message of staff moves a hand-over's end, so the time that was listed would mislead.
    kind === 'approval' &&
      !failure &&
      make('small', '', `${labels.until} `, showTime(desk, item.expiresAt)),
  );
}

/** The same user has asked this tool before, and it was not done. */
export function showEarlier(desk: Desk, { summary, approvals, failure }: InboxItem): HTMLElement {
  const { reason = '', refusedBy: by, at = '' } = failure ?? {};
  const rest = [
    makeText('p', 'text', summary),
    ...showAnswers(desk, { approvals, refusal: by === undefined ? undefined : { by, at } }),
  ];
  return make(
    'div',
    'facts earlier',
    make('strong', '', desk.labels.askedBefore),
    makeText('p', 'reason', reason),
    // Folded, its summary cannot be taken for the one that is to be approved.
    make('details', '', make('summary', '', showTime(desk, at)), ...rest),
  );
}
