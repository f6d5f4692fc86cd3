import { button, createList, make, makeName, onEnter } from './dom.js';
import { EXTENSIONS, judgeFile, type FileRefusal } from './files.js';
import type { Look } from './look.js';

export type Send = (text: string, files?: File[]) => Promise<boolean>;

/** Where the user writes a message and attaches its files. */
export interface Composer {
  element: HTMLElement;
  input: HTMLTextAreaElement;
  draw(look: Look, maySend: boolean): void;
  /** Gives back a message that was not taken. */
  restore(text: string, files: File[]): void;
  clear(): void;
}

/** Files may be dropped anywhere on `host`. */
export function createComposer(host: HTMLElement, send: Send): Composer {
  const input = Object.assign(make('textarea', 'input'), { rows: 1, dir: 'auto' });
  // A browser would otherwise keep a draft, which may be a card number, to restore it.
  Object.assign(input, { autocomplete: 'off', enterKeyHint: 'send' });
  const accept = Object.entries(EXTENSIONS).flat(2).join();
  const picker = Object.assign(make('input', ''), { type: 'file', multiple: true, accept });
  picker.hidden = true;
  const attach = button('attach', '+', () => picker.click());
  const submit = button('send', '', sendDraft);
  const tray = make('div', 'attachments');
  const drawTray = createList(tray);
  const element = make('div', 'composer', tray, input, submit);
  let look: Look;
  let files: File[] = [];
  let refused: [name: string, refusal: FileRefusal][] = [];

  onEnter(input, sendDraft);
  picker.addEventListener('change', () => {
    add([...(picker.files ?? [])]);
    picker.value = '';
  });
  input.addEventListener('paste', (event) => {
    // An office program copies text together with a picture of it.
    if (!event.clipboardData?.types.includes('text/rtf')) take(event, event.clipboardData);
  });
  host.addEventListener('drop', (event) => take(event, event.dataTransfer));
  host.addEventListener('dragover', (event) => {
    if (look.filesPerMessage && event.dataTransfer?.types.includes('Files')) event.preventDefault();
  });

  function take(event: Event, data: DataTransfer | null): void {
    if (!look.filesPerMessage || !data?.files.length) return;
    event.preventDefault();
    add([...data.files]);
  }

  function add(offered: File[]): void {
    refused = [];
    for (const file of offered) {
      if (files.some((one) => identify(one) === identify(file))) continue;
      const isFull = files.length >= look.filesPerMessage;
      const refusal = judgeFile(file) ?? (isFull && 'tooManyFiles');
      if (refusal) refused.push([file.name, refusal]);
      else files.push(file);
    }
    drawFiles();
  }

  function keep(kept: File[]): void {
    [files, refused] = [kept, []];
    drawFiles();
  }

  function drawFiles(): void {
    const attached = files.map((file) => ({
      key: `${look.labels.remove} ${identify(file)}`,
      draw: () => showAttachment(file),
    }));
    const refusals = refused.map(([name, refusal]) => {
      const words = `: ${look.labels[refusal]}`;
      const draw = (): HTMLElement =>
        Object.assign(make('p', 'refusal', makeName(name), words), { role: 'alert' });
      return { key: name + words, draw };
    });
    drawTray([...attached, ...refusals]);
  }

  function showAttachment(file: File): HTMLElement {
    const remove = button('remove', '✕', () => {
      keep(files.filter((one) => identify(one) !== identify(file)));
      attach.focus();
    });
    remove.ariaLabel = `${look.labels.remove}: ${file.name}`;
    return make('div', 'attachment', makeName(file.name), remove);
  }

  async function sendDraft(): Promise<void> {
    const [text, sent] = [input.value, files];
    if (submit.ariaDisabled === 'true' || (!text.trim() && sent.length === 0)) return;
    clear();
    await send(text, sent);
  }

  function draw(newLook: Look, maySend: boolean): void {
    const { labels, filesPerMessage } = (look = newLook);
    input.ariaLabel = input.placeholder = labels.message;
    attach.ariaLabel = attach.title = labels.attach;
    submit.textContent = labels.send;
    submit.ariaDisabled = String(!maySend);
    if (!filesPerMessage) for (const part of [attach, picker]) part.remove();
    else if (!attach.parentNode) input.before(attach, picker);
    drawFiles();
  }

  function restore(text: string, given: File[]): void {
    input.value ||= text;
    if (given.length > 0) keep([...new Set([...given, ...files])]);
  }

  function clear(): void {
    input.value = '';
    keep([]);
  }

  return { element, input, draw, restore, clear };
}

function identify({ name, size, lastModified }: File): string {
  return `${size} ${lastModified} ${name}`;
}
