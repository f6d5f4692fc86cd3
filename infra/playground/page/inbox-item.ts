import type { AgentError, InboxHandle, InboxItem } from 'surehand/client';
import type { Caller } from './caller.js';
import { showDisplay } from './displays.js';
import { button, make, showError, showNote } from './dom.js';
import { formatTime } from './format-time.js';
import { createConversation } from './inbox-conversation.js';
import { keepLooking } from './keep-looking.js';
import { showSteps } from './steps.js';

export const KINDS: Record<InboxItem['kind'], string> = {
  approval: 'Approval',
  hand_over: 'Hand-over',
  stuck: 'Stuck',
};

const OWN_REQUEST = 'You asked for this, so somebody else must answer it. Switch to another user.';
const ENDINGS: Record<string, (detail: string) => string> = {
  already_answered: (detail) => `${detail} Only the first answer counts.`,
  item_expired: () => 'Its time has run out, so it can no longer be answered.',
  item_withdrawn: () => 'The user has withdrawn it, so there is nothing left to do.',
  item_not_found: () => 'It is gone. The user may have deleted the conversation.',
};

/** Does something to the item. With `ending`, that is the last thing that can be done. */
type Act = (work: () => Promise<void>, ending?: string) => Promise<void>;

const CONTROLS = { approval: showAnswer, hand_over: showReply, stuck: showResolution };

/** An item, its conversation and its controls, kept fresh until it ends or the signal aborts. */
export function showInboxItem(
  handle: InboxHandle,
  item: InboxItem,
  { userId, token }: Caller,
  signal: AbortSignal,
): HTMLElement[] {
  const conversation = createConversation(handle);
  const ended = new AbortController();
  const controls = make('fieldset', '');
  const [readFault, outcome] = [make('div', ''), make('div', 'outcome')];
  outcome.role = 'status';

  function end(text: string): void {
    ended.abort();
    controls.disabled = true;
    outcome.replaceChildren(make('p', 'card', text));
  }

  function explain(error: unknown, place: HTMLElement): void {
    const { code, message } = error as AgentError;
    const ending = ENDINGS[code]?.(message);
    if (ending) end(ending);
    else place.replaceChildren(showError(error));
  }

  const act: Act = async (work, ending) => {
    controls.disabled = true;
    outcome.replaceChildren();
    try {
      await work();
      if (ending) end(ending);
    } catch (error) {
      explain(error, outcome);
    }
    controls.disabled = ended.signal.aborted;
  };

  if (item.userId === userId && !token) outcome.append(make('p', 'card', OWN_REQUEST));
  else controls.append(...CONTROLS[item.kind](handle, act, item));

  void keepLooking(AbortSignal.any([signal, ended.signal]), () =>
    conversation.refresh().then(
      () => readFault.replaceChildren(),
      // A read that was under way must not report this window's own answer as somebody else's.
      (error: unknown) => void (ended.signal.aborted || explain(error, readFault)),
    ),
  );
  return [showHeading(item), conversation.element, readFault, outcome, controls];
}

function showHeading({
  kind,
  userId,
  tool,
  summary,
  display,
  stuck,
  expiresAt,
}: InboxItem): HTMLElement {
  // Each message of staff moves a hand-over's end, so the time that was listed would mislead.
  const until = kind === 'approval' ? ` · until ${formatTime(expiresAt)}` : '';
  return make(
    'div',
    'card asking',
    make('h2', '', KINDS[kind]),
    make('p', 'summary', summary),
    display && showDisplay(display),
    showNote(`Asked by ${userId} · ${tool}${until}`),
    stuck?.detail && make('p', '', stuck.detail),
    stuck &&
      (showSteps(stuck.steps) ?? showNote(`Its key at the provider: ${stuck.idempotencyKey}`)),
  );
}

function showAnswer(handle: InboxHandle, act: Act): HTMLElement[] {
  const note = createNote('Note for the audit. With a refusal, the user reads it too');
  const approve = (): Promise<void> =>
    act(() => handle.approve({ note: note.value }), 'You approved it. The user gets the outcome.');
  const refuse = (): Promise<void> =>
    act(() => handle.refuse({ note: note.value }), 'You refused it. The user is told.');
  return [
    make('div', 'row', note, button('Approve', approve, 'primary'), button('Refuse', refuse)),
  ];
}

function showResolution(handle: InboxHandle, act: Act, { stuck }: InboxItem): HTMLElement[] {
  const note = createNote('Note for the audit');
  if (!stuck?.isInDoubt) {
    const close = (): Promise<void> =>
      act(() => handle.close({ note: note.value }), 'You closed it. The user is told.');
    return [make('div', 'row', note, button('Close', close))];
  }
  const result = createInput('If it happened: its result as JSON, where a later step needs it');
  const resolve = (happened: boolean) => (): Promise<void> =>
    act(async () => {
      const given: unknown = happened && result.value.trim() ? JSON.parse(result.value) : undefined;
      await handle.resolve({ happened, result: given, note: note.value });
    }, 'You resolved it. The user is told.');
  const choices = [
    button('It happened', resolve(true)),
    button('It did not happen', resolve(false)),
  ];
  return [make('div', 'row', result), make('div', 'row', note, ...choices)];
}

function showReply(handle: InboxHandle, act: Act): HTMLElement[] {
  const text = createInput('Reply to the user');
  text.required = true;
  const form = make('form', 'row', text, make('button', 'primary', 'Reply'));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    void act(async () => {
      await handle.send(text.value);
      text.value = '';
    }).then(() => text.focus());
  });
  const note = createNote('Note for the agent');
  const close = (): Promise<void> =>
    act(() => handle.close({ note: note.value }), 'You closed it. The agent is back.');
  return [form, make('div', 'row', note, button('Close', close))];
}

function createNote(label: string): HTMLInputElement {
  return Object.assign(createInput(label), { maxLength: 1000 });
}

function createInput(label: string): HTMLInputElement {
  return Object.assign(make('input', ''), { ariaLabel: label, placeholder: label });
}
