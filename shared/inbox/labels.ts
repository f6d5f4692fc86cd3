import { chooseLabels, languageOf, type ChatLabels } from '../chat/labels.js';
import { FRENCH } from './translations/french.js';
import { GERMAN } from './translations/german.js';
import { PORTUGUESE } from './translations/portuguese.js';
import { SPANISH } from './translations/spanish.js';

const ENGLISH = {
  inbox: 'Inbox',
  audit: 'Audit',
  approval: 'Approval',
  handOver: 'Hand-over',
  stuck: 'Stuck',
  approvedNotDone: 'Approved, not done',
  empty: 'Nothing waits for your roles.',
  choose: 'Choose an item from the list.',
  more: 'Show more',
  back: 'Back to the list',
  next: 'Next item',
  until: 'Open until',
  askedBefore: 'Asked before, and not done',
  approvedBy: 'Approved by',
  refusedBy: 'Refused by',
  closedBy: 'Closed by',
  happenedBy: 'It happened, said',
  didNotHappenBy: 'It did not happen, said',
  key: 'Key at the provider',
  undoKey: 'Key of its undo',
  note: 'Note for the audit',
  refusalNote: 'Note for the audit. If you refuse, the user reads it too.',
  agentNote: 'Note for the assistant',
  reply: 'Reply to the user',
  result: 'If it happened and a later step needs its result: that result, as JSON',
  badResult: 'The result must be JSON, such as { "id": "ch_1" }.',
  refuse: 'Refuse',
  happened: 'It happened',
  didNotHappen: 'It did not happen',
  close: 'Close',
  dismiss: 'Take off the list',
  youApproved: 'You approved it. If it is then not done, it comes back with the reason.',
  youRefused: 'You refused it. The user is told.',
  youResolved: 'Your answer is stored. The user is told how it ends.',
  youHandedBack: 'The assistant answers the user again.',
  youDismissed: 'It is off the list.',
  itemAnswered: 'It has been answered. Only the first answer counts.',
  itemExpired: 'Its time has run out.',
  itemWithdrawn: 'The user has withdrawn it.',
  itemGone: 'It is gone. The user may have deleted the conversation.',
  ownRequest: 'You asked for this, so somebody else must answer it.',
  stuckUnknown: 'Its answer was lost. Look for its key at the provider.',
  stuckOutOfTime: 'It did not end in time. Look for its key at the provider.',
  stuckToolGone: 'Its tool is no longer deployed.',
  stuckNotUndone: 'A step failed, and an earlier one was not undone.',
  stuckHandler: 'Its tool cannot go on.',
  stepBegun: 'Begun',
  undone: 'Undone',
  undoFailed: 'Undo failed',
  undoInDoubt: 'Undo in doubt',
  user: 'User',
  tool: 'Tool',
  from: 'From',
  to: 'To',
  search: 'Search',
  noRecords: 'No records match.',
  notAuditor: 'None of your roles may read the audit.',
  noAudit: 'This agent keeps no audit.',
  wholeRecord: 'The whole record',
  ruleAllowed: 'allowed',
  ruleRefused: 'refused',
  ruleWouldRefuse: 'would refuse (log only)',
};

// A language model wrote these, and no native speaker has checked them.
const TRANSLATIONS: Record<string, typeof ENGLISH> = {
  es: SPANISH,
  de: GERMAN,
  fr: FRENCH,
  pt: PORTUGUESE,
};

/** The inbox's own words, with those that it shares with the chat. Summaries and reasons come from the agent. */
export type InboxLabels = ChatLabels & typeof ENGLISH;

export function chooseInboxLabels(locale: string, replaced?: Partial<InboxLabels>): InboxLabels {
  return { ...chooseLabels(locale), ...ENGLISH, ...TRANSLATIONS[languageOf(locale)], ...replaced };
}
