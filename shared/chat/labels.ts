import { TRANSLATIONS } from './translations.js';

const ENGLISH = {
  conversation: 'Conversation',
  welcome: 'How can I help?',
  message: 'Message',
  send: 'Send',
  you: 'You',
  agent: 'Assistant',
  staff: 'Staff',
  older: 'Show older messages',
  loading: 'Loading…',
  working: 'Working…',
  retrying: 'Still trying…',
  asking: 'Waiting for your approval',
  approve: 'Approve',
  decline: 'Decline',
  typingCancels: 'Nothing is done until you approve it.',
  cancelled: 'Your message cancelled the request for approval.',
  expired: 'The request for approval has expired. Ask again if you still want it.',
  answered: 'The request for approval was already answered or cancelled elsewhere.',
  done: 'Done',
  notDone: 'Not done',
  partlyDone: 'Partly done',
  pending: 'Pending',
  unknown: 'Outcome unknown',
  ended: 'No longer waiting',
  linkEnded: 'This link is no longer active.',
  earlier: 'Earlier request',
  cutShort: 'Some of this may be left undone.',
  handedOver: 'Your messages now go to our staff.',
  handBack: 'Back to the assistant',
  withdraw: 'Withdraw',
  notSent: 'Not sent',
  unanswered: 'The reply was interrupted.',
  unsent: 'A message of yours did not arrive. Please write it again.',
  offline: 'The connection was lost.',
  signedOut: 'Please sign in to go on.',
  tooMany: 'Too many requests. Please wait a little.',
  tooLong: 'That message is too long.',
  failed: 'Something went wrong.',
  retry: 'Try again',
  attach: 'Attach a photo or a PDF',
  remove: 'Remove',
  download: 'Download',
  wrongType: 'Only PNG, JPEG, WebP, HEIC and PDF files can be sent.',
  tooLarge: 'A file may have up to 7 MB.',
  tooManyFiles: 'That is more files than can be sent.',
  fileGone: 'That file is no longer kept.',
  lapsed: 'Your earlier conversation has ended. You can begin a new one.',
};

/** The chat's own words. Replies, summaries and receipts come from the agent. */
export type ChatLabels = typeof ENGLISH;

export function chooseLabels(locale: string, replaced?: Partial<ChatLabels>): ChatLabels {
  return { ...ENGLISH, ...TRANSLATIONS[languageOf(locale)], ...replaced };
}

export function languageOf(locale: string): string {
  return new Intl.Locale(locale).language;
}
