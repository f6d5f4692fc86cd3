import type { SurehandChat } from 'surehand/chat';
import type { Client } from 'surehand/client';
import type { ToolManifest } from '../../../shared/tool/protocol/manifest.js';
import type { Caller } from './caller.js';
import { find, onSubmit, showError } from './dom.js';
import { followChat } from './follow-chat.js';
import { findKeys, sampleArguments } from './sample-arguments.js';

// Each call is a message to the stack's trial agent, whose model only makes the call that it reads.

const chooser = find<HTMLSelectElement>('tool');
const argsInput = find<HTMLTextAreaElement>('tool-args');
const errorPlace = find('tool-error');
const chat = find<SurehandChat>('tool-chat');
const clearTimeline = followChat(chat, find('tool-timeline'), errorPlace);
let tools: ToolManifest[] = [];
/** Those in this session's results, newest first. */
let keys: string[] = [];
let lastSample = '';

chat.addEventListener('surehand-reset', () => (keys = []));
chat.addEventListener('surehand-turn-event', ({ detail }) => {
  if (detail.type === 'result') keys = [...new Set([...findKeys(detail.result), ...keys])];
});
chooser.addEventListener('change', () => showTool({ keepsEdits: false }));
find('tool-session').addEventListener('click', () => chat.newSession());
onSubmit('tool-form', async () => {
  try {
    const text = `${chooser.value} ${JSON.stringify(readArguments(), null, 2)}`;
    if (!(await chat.send(text))) throw new Error('The last call has not ended yet.');
  } catch (error) {
    errorPlace.replaceChildren(showError(error));
  }
});

export function openTools(client: Client, { locale }: Caller, isNewUser: boolean): void {
  clearTimeline();
  Object.assign(chat, { lang: locale, client });
  if (!isNewUser) return;
  keys = [];
  chat.newSession();
  showTool({ keepsEdits: true });
}

export function showToolChoices(manifests: ToolManifest[]): void {
  const chosen = chooser.value;
  tools = manifests;
  chooser.replaceChildren(
    ...tools.map(({ name }) => new Option(name, name, false, name === chosen)),
  );
  find<HTMLButtonElement>('tool-call').disabled = tools.length === 0;
  showTool({ keepsEdits: chooser.value === chosen });
}

function showTool({ keepsEdits }: { keepsEdits: boolean }): void {
  const tool = tools.find(({ name }) => name === chooser.value);
  const order = tool?.after.length ? ` It runs after ${tool.after.join(' and ')}.` : '';
  find('tool-description').textContent =
    (tool?.description ?? 'The agent has no tools yet.') + order;
  find('tool-manifest').textContent = tool ? JSON.stringify(tool, null, 2) : '';
  if (keepsEdits && argsInput.value !== lastSample) return;
  argsInput.value = lastSample = JSON.stringify(tool ? sampleArguments(tool, keys) : {}, null, 2);
}

function readArguments(): unknown {
  try {
    const args: unknown = JSON.parse(argsInput.value.trim() || '{}');
    if (args?.constructor !== Object) throw new Error('This is not an object.');
    return args;
  } catch (cause) {
    throw new Error(`The arguments must be JSON: ${(cause as Error).message}`, { cause });
  }
}
