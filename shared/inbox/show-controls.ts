import { answerButton, button, make, onEnter } from '../chat/dom.js';
import type { InboxHandle, InboxItem, NoteOptions } from '../client/index.js';
import type { Desk, Draft } from './desk.js';
import type { InboxLabels } from './labels.js';
import { showField } from './show-parts.js';

type Label = keyof InboxLabels;

/** Does something to the item. With an `ending`, that is the last thing that can be done. */
export type Act = (
  work: (idempotencyKey: string) => Promise<void>,
  ending?: Label,
) => Promise<void>;

const LONGEST_NOTE = 1000;

/** What staff can do about an item of this kind. */
export function showControls(
  { labels }: Desk,
  { kind, stuck, failure }: InboxItem,
  handle: InboxHandle,
  draft: Draft,
  act: Act,
): HTMLElement[] {
  function createInput(name: 'text' | 'note' | 'result'): HTMLTextAreaElement {
    const input = make('textarea', 'input');
    Object.assign(input, { value: draft[name], rows: 1, dir: 'auto', autocomplete: 'off' });
    if (name === 'note') input.maxLength = LONGEST_NOTE;
    input.addEventListener('input', () => (draft[name] = input.value));
    return input;
  }
  const note = (label: Label): HTMLElement => showField(labels[label], createInput('note'));
  const row = (...parts: HTMLElement[]): HTMLElement => make('div', 'actions', ...parts);
  const finish = (work: (options: NoteOptions) => Promise<void>, ending: Label) => () =>
    act((idempotencyKey) => work({ note: draft.note, idempotencyKey }), ending);
  const close = (label: Label, ending: Label): HTMLElement =>
    answerButton(
      'close',
      labels[label],
      finish((options) => handle.close(options), ending),
    );

  function showApproval(): HTMLElement[] {
    const approve = finish((options) => handle.approve(options), 'youApproved');
    const refuse = finish((options) => handle.refuse(options), 'youRefused');
    return [
      note('refusalNote'),
      row(
        answerButton('approve', labels.approve, approve),
        answerButton('refuse', labels.refuse, refuse),
      ),
    ];
  }

  function showResolution(): HTMLElement[] {
    const result = createInput('result');
    const resolve = (happened: boolean, given?: unknown): Promise<void> =>
      finish((options) => handle.resolve({ ...options, happened, result: given }), 'youResolved')();
    function confirm(): unknown {
      try {
        return resolve(true, draft.result.trim() ? JSON.parse(draft.result) : undefined);
      } catch {
        result.setCustomValidity(labels.badResult);
        return result.reportValidity();
      }
    }
    result.addEventListener('input', () => result.setCustomValidity(''));
    return [
      showField(labels.result, result),
      note('note'),
      row(
        answerButton('happened', labels.happened, confirm),
        answerButton('not-happened', labels.didNotHappen, () => resolve(false)),
      ),
    ];
  }

  function showReply(): HTMLElement[] {
    const input = (draft.input = Object.assign(createInput('text'), { enterKeyHint: 'send' }));
    async function send(idempotencyKey: string): Promise<void> {
      const { text } = draft;
      await handle.send(text, { idempotencyKey });
      // They may have gone on typing.
      if (draft.text.startsWith(text)) draft.text = draft.text.slice(text.length);
      if (draft.input) draft.input.value = draft.text;
    }
    const submit = (): unknown => draft.text.trim() && act(send);
    onEnter(input, submit);
    return [
      row(showField(labels.reply, input), button('send', labels.send, submit)),
      row(note('agentNote'), close('handBack', 'youHandedBack')),
    ];
  }

  if (failure) return [row(close('dismiss', 'youDismissed'))];
  if (kind === 'approval') return showApproval();
  if (kind === 'hand_over') return showReply();
  return stuck?.isInDoubt ? showResolution() : [note('note'), row(close('close', 'youResolved'))];
}
