// The transcript as AG-UI's messages.
import type { Call, Message, Receipt } from '../../../api/agent-api.js';
import { deriveId } from '../../storage/ids.js';

const OWN_PREFIX = 'surehand-';

/** What code wrote goes out as activities, which hold data and which the model cannot write. */
export const ACTIVITY = {
  receipt: 'surehand.receipt',
  display: 'surehand.display',
  event: 'surehand.event',
};

interface ToolCall {
  id: string;
  type: 'function';
  function: { name: string; arguments: string };
}

export type AgUiMessage = { id: string } & (
  | { role: 'user'; content: string }
  | { role: 'assistant'; content?: string; name?: 'staff'; toolCalls?: ToolCall[] }
  | { role: 'tool'; toolCallId: string; content: string }
  | { role: 'activity'; activityType: string; content: object }
);

export function ownId(...parts: (string | number)[]): string {
  return OWN_PREFIX + deriveId(...parts);
}

export function isOwnId(id: string): boolean {
  return id.startsWith(OWN_PREFIX);
}

/** A stored user message's id ends in a digest of its text, so an edit shows without a read. */
export function isEdited(id: string, text: string): boolean {
  const [, stored] = id.split('.');
  return stored !== undefined && stored !== digest(text);
}

function digest(text: string): string {
  return deriveId(text.trim()).slice(0, 12);
}

/** `told` are the receipts of this run, some of which the transcript may not hold. */
export function translateTranscript(transcript: Message[], told: Receipt[]): AgUiMessage[] {
  const logged = transcript.flatMap(({ receipts = [] }) => receipts);
  const newest = new Map(logged.map((receipt) => [receipt.id, receipt]));
  const isNewest = (receipt: Receipt): boolean => newest.get(receipt.id) === receipt;
  const twins = new Map<string, number>();

  const messages = transcript.flatMap((message) => {
    const { role, createdAt, files = [], calls = [], receipts = [], displays = [] } = message;
    const text = [message.text, ...files.map(({ name }) => `[${name}]`)].filter(Boolean).join('\n');
    // Not by position, which changes once the oldest messages fall off the page.
    const key = deriveId(role, createdAt, text);
    const count = twins.get(key) ?? 0;
    twins.set(key, count + 1);
    const id = ownId(key, count);
    return [
      ...calls.flatMap((call, index) => translateCall(ownId(id, 'call', index), call)),
      ...(text === '' ? [] : [translateText(id, { ...message, text })]),
      ...receipts.filter(isNewest).map((receipt) => translateReceipt(id, receipt)),
      ...displays.map((display, index) => activity(ownId(id, index), ACTIVITY.display, display)),
    ];
  });
  const unlogged = told.filter(({ id }) => !newest.has(id));
  return [...messages, ...unlogged.map((receipt) => translateReceipt('', receipt))];
}

function translateText(id: string, { role, text }: Message): AgUiMessage {
  switch (role) {
    case 'user':
      return { id: `${id}.${digest(text)}`, role, content: text };
    case 'model':
      return { id, role: 'assistant', content: text };
    case 'staff':
      return { id, role: 'assistant', name: 'staff', content: text };
    case 'event':
      return activity(id, ACTIVITY.event, { text });
  }
}

function translateCall(id: string, { name, args, result }: Call): AgUiMessage[] {
  const call = { name, arguments: JSON.stringify(args ?? {}) };
  return [
    { id, role: 'assistant', toolCalls: [{ id, type: 'function', function: call }] },
    { id: ownId(id, 'result'), role: 'tool', toolCallId: id, content: JSON.stringify(result) },
  ];
}

function translateReceipt(messageId: string, receipt: Receipt): AgUiMessage {
  return activity(ownId(messageId, 'receipt', receipt.id), ACTIVITY.receipt, receipt);
}

function activity(id: string, activityType: string, content: object): AgUiMessage {
  return { id, role: 'activity', activityType, content };
}
