import type { InboxDetail, InboxHandle, Message, SentFile } from 'surehand/client';
import { button, make, showError } from './dom.js';
import { showTranscript } from './inbox-transcript.js';
import { saveFile } from './save-file.js';

/** An item's conversation. Each `refresh` adds what is new, and they must not overlap. */
export function createConversation(handle: InboxHandle): {
  element: HTMLElement;
  refresh(): Promise<void>;
} {
  const element = make('div', 'transcript');
  Object.assign(element, { role: 'log', tabIndex: 0, ariaLabel: "The user's conversation" });
  let messages: Message[] = [];
  let after: string | undefined;
  let older: string | undefined;

  function draw(): void {
    element.replaceChildren(...(older ? [button('Older messages', readOlder)] : []));
    showTranscript(element, messages, download);
  }

  async function download(file: SentFile): Promise<void> {
    try {
      saveFile(await handle.download(file.fileId), file);
    } catch (error) {
      element.appendChild(showError(error)).scrollIntoView({ block: 'nearest' });
    }
  }

  async function readOlder(): Promise<void> {
    const cursor = older;
    let page: InboxDetail;
    try {
      page = await handle.read({ cursor });
    } catch (error) {
      return element.prepend(showError(error));
    }
    // A second click has asked for the same page.
    if (cursor !== older) return;
    [messages, older] = [[...page.messages, ...messages], page.nextCursor];
    draw();
  }

  async function refresh(): Promise<void> {
    const page = await handle.read({ after });
    if (!after) older = page.nextCursor;
    after = page.latestCursor;
    if (page.messages.length === 0) return;
    messages = [...messages, ...page.messages];
    draw();
    element.scrollTop = element.scrollHeight;
  }

  return { element, refresh };
}
