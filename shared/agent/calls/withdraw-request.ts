import { failure, success } from '../../result/envelope.js';
import { bareResponse } from '../../tool/protocol/protocol.js';
import { actionId, callId, type Standing } from '../actions/action.js';
import type { Actions } from '../actions/actions.js';
import type { CallState } from '../conversation/conversation.js';
import type { OpenTurn } from '../sessions/open-turn.js';
import { readStillWaiting, type WaitingCall } from '../sessions/waiting-list.js';
import type { SessionDocument } from '../storage/documents.js';
import { reportOn, takeLateNews } from './late-news.js';
import { recordResult } from './results.js';

// The agent's own tool, by which the user takes back in words what has not ended.

export const WITHDRAW_REQUEST = {
  name: 'withdrawRequest',
  description: 'Withdraws an open request that the user no longer wants. Nothing else cancels one.',
  parametersJsonSchema: {
    type: 'object',
    required: ['id'],
    properties: { id: { type: 'string' } },
  },
};

export function listWithdrawable(session: SessionDocument): WaitingCall[] {
  return readStillWaiting(session).filter(
    ({ status, itemId, canCancel }) => itemId ?? (canCancel && status === 'pending'),
  );
}

/** The call's result has the receipt of the action that it has ended. */
export async function withdrawRequest(
  turn: OpenTurn,
  actions: Actions,
  call: CallState,
): Promise<void> {
  const { writer, manifests, phrases, feed, log, trace } = turn;
  feed.beginCall(call);
  const refuse = (code: string, message: string): Standing => ({
    response: bareResponse(
      failure(code, message, { instructions: ['Tell the user that it was not withdrawn.'] }),
    ),
    notRun: 'refused',
  });
  let id = call.args;
  // A model may wrap the id "5.0", or write it as the number 5.
  while (typeof id === 'object' && id !== null) id = 'id' in id ? id.id : Object.values(id)[0];
  const [open, rival] = readStillWaiting(writer.session).filter(
    (one) => callId(one) === id || Number(callId(one)) === id,
  );
  if (!open || rival) {
    const ids = listWithdrawable(writer.session).map(callId).join(', ') || 'none';
    return void recordResult(
      turn,
      call,
      refuse('not_found', `No open request has that id. Those that can be withdrawn: ${ids}.`),
    );
  }

  const event = { type: 'withdraw', reason: 'withdrawn' } as const;
  await actions.move(writer, actionId(writer.session.nonce, open), event, { log, trace });
  // Staff may have answered meanwhile, so only what is stored counts.
  const action = await writer.commit((draft) =>
    actions.read(draft, actionId(writer.session.nonce, open)),
  );
  if (typeof action !== 'object' || action.stage !== 'ended' || !action.standing) {
    return void recordResult(
      turn,
      call,
      refuse('not_withdrawn', 'It has begun, and could not be called off.'),
    );
  }
  const news = reportOn(action, action.standing, phrases);
  const { receipt, result, tells } = takeLateNews(turn, manifests.get(open.name), news);
  const standing =
    receipt.status === 'not_done'
      ? { response: bareResponse(success({ withdrawn: true })) }
      : refuse('not_withdrawn', `It had ended already: ${JSON.stringify(result)}`);
  recordResult(turn, call, standing, { receipt, tells });
}
