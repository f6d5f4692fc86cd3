import type { Turn, TurnEvent } from '../../../api/agent-api.js';
import { randomId } from '../../storage/ids.js';
import { ACTIVITY, ownId } from './messages.js';

export type Send = (event: { type: string } & Record<string, unknown>) => void;

/** Translates a turn while it runs. Its ids last only until the snapshot that ends the run. */
export async function showLive(
  send: Send,
  take: (emit: (event: TurnEvent) => void) => Promise<Turn>,
): Promise<Turn> {
  const messageId = ownId(randomId());
  const text = { hasBegun: false };

  function sendActivity(name: string | number, activityType: string, content: object): void {
    send({ type: 'ACTIVITY_SNAPSHOT', messageId: ownId(messageId, name), activityType, content });
  }

  function translate(event: TurnEvent): void {
    if (event.type === 'text' && event.text !== '') {
      if (!text.hasBegun) send({ type: 'TEXT_MESSAGE_START', messageId, role: 'assistant' });
      text.hasBegun = true;
      send({ type: 'TEXT_MESSAGE_CONTENT', messageId, delta: event.text });
    } else if (event.type === 'receipt') {
      const { type, ...receipt } = event;
      sendActivity(receipt.id, ACTIVITY.receipt, receipt);
    } else if (event.type === 'result') {
      // Only with its result: a front end takes a call that has none as its own to run.
      const toolCallId = ownId(messageId, 'call', event.id);
      const content = JSON.stringify(event.result);
      send({ type: 'TOOL_CALL_START', toolCallId, toolCallName: event.name });
      send({ type: 'TOOL_CALL_ARGS', toolCallId, delta: JSON.stringify(event.args ?? {}) });
      send({ type: 'TOOL_CALL_END', toolCallId });
      send({ type: 'TOOL_CALL_RESULT', toolCallId, messageId: ownId(toolCallId), content });
    }
  }

  const turn = await take(translate).finally(() => {
    if (text.hasBegun) send({ type: 'TEXT_MESSAGE_END', messageId });
  });
  turn.displays.forEach((display, index) => sendActivity(index, ACTIVITY.display, display));
  return turn;
}
