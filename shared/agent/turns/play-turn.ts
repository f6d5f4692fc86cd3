import { SEALED_START } from '../../cards/sealed-numbers.js';
import type { Tool } from '../../tool/definition/tool.js';
import { mayCall } from '../../tool/protocol/manifest.js';
import type { Toolbox } from '../../toolbox/toolbox.js';
import { callId } from '../actions/action.js';
import type { Actions } from '../actions/actions.js';
import { actOnCall } from '../calls/act-on-call.js';
import { FIND_TOOLS, findTools, isOnDemand, listDeclared } from '../calls/find-tools.js';
import { countQuestionsToCome, planCall } from '../calls/plan-call.js';
import { readCalls } from '../calls/read-calls.js';
import { recordResult } from '../calls/results.js';
import { listWithdrawable, WITHDRAW_REQUEST, withdrawRequest } from '../calls/withdraw-request.js';
import { callsOf } from '../conversation/conversation.js';
import { describeUser } from '../model/describe-user.js';
import type { Gemini } from '../model/gemini.js';
import { ModelAsker } from '../model/model-asker.js';
import { SEALED_NOTE, type Briefing } from '../model/write-prompt.js';
import { actorIn } from '../sessions/access.js';
import { readHandOver } from '../sessions/hand-over.js';
import { Memory } from '../sessions/memory.js';
import type { OpenTurn } from '../sessions/open-turn.js';
import { NEW_USER } from '../storage/documents.js';
import { nextMove, type Closure, type Move } from './next-move.js';
import { askModel, askPerson, close, readReceipts, standBy, type Ending } from './speaker.js';

/** Performs moves until one ends the turn. */
export async function playTurn(
  turn: OpenTurn,
  gemini: Gemini,
  toolbox: Toolbox,
  actions: Actions,
  { closing, givesUp = false }: { closing?: Closure; givesUp?: boolean },
): Promise<Ending | undefined> {
  const { writer, history, cards, settings, feed, log, trace } = turn;
  const { stepsPerTurn, secondsPerTurn } = settings.limits;
  const deadline = Date.now() + secondsPerTurn * 1000;
  const listTools = (): Tool[] =>
    toolbox.tools.filter(({ manifest }) => mayCall(manifest, turn.actor));

  const { exchanges } = history.conversation;
  const recent = exchanges
    .slice(-2)
    .flatMap(callsOf)
    .map(({ name }) => name);
  toolbox.wakeLikely({ tools: listTools(), text: exchanges.at(-1)?.text ?? '', recent }, log);

  const holdsText = settings.checkReply && !settings.logOnly?.includes('checkReply');
  const listener = holdsText ? feed.withoutPreviews() : feed;
  const model = new ModelAsker({
    gemini,
    listener,
    cards,
    deadline,
    scope: { log, trace, signal: writer.signal },
  });
  // Each is as the turn found it, since a change would spoil Gemini's cache.
  const recall = (): object => turn.memory.recall(listTools().map(({ manifest }) => manifest));
  let known = recall();
  const open = listWithdrawable(writer.session).map((call) => ({
    id: callId(call),
    tool: call.name,
  }));
  let about: string[] | undefined;

  async function brief(): Promise<Briefing> {
    about ??= [
      ...(await describeUser(settings, turn.actor, log)),
      `Open requests: ${JSON.stringify(open)}`,
      `Already known: ${JSON.stringify(known)}`,
    ];
    const mayWithdraw = open.length + listWithdrawable(writer.session).length > 0;
    const ownTools = [
      ...(listTools().some(isOnDemand) ? [FIND_TOOLS] : []),
      ...(mayWithdraw ? [WITHDRAW_REQUEST] : []),
    ].filter(({ name }) => !turn.manifests.has(name));
    const tools = listDeclared(turn, toolbox, listTools());
    const hasSealed = history.entries.some(({ json }) => json.includes(SEALED_START));
    const lines = hasSealed ? [...about, SEALED_NOTE] : about;
    return {
      instructions: settings.instructions,
      tools,
      allowed: listTools(),
      ownTools,
      about: lines,
    };
  }

  async function perform(move: Move): Promise<Ending | void> {
    switch (move.kind) {
      case 'read':
        return readCalls(turn, toolbox, move.calls);
      case 'plan':
        return planCall(turn, toolbox, actions, move.call);
      case 'act':
        return actOnCall(turn, actions, move.call, move.reason);
      case 'withdraw':
        return withdrawRequest(turn, actions, move.call);
      case 'findTools':
        return findTools(turn, toolbox, move.call);
      case 'refuse':
        if (move.call.progress.stage === 'new') feed.beginCall(move.call);
        return void recordResult(turn, move.call, move.standing);
      case 'askPerson':
        return askPerson(turn, move, await countQuestionsToCome(turn, toolbox, move.call));
      case 'askModel':
        return askModel(turn, model, await brief(), { textOnly: move.textOnly, givesUp });
      case 'readReceipts':
        return readReceipts(turn);
      case 'standBy':
        return standBy(turn);
      case 'close':
        return close(turn, closing);
    }
  }

  for (;;) {
    await writer.flushIfLarge();
    writer.signal.throwIfAborted();
    const actor = actorIn(writer.session, turn.actor);
    if (actor !== turn.actor) {
      const { database, session } = writer;
      const user = await writer.preview((draft) => draft.read(database.users, session.owner));
      Object.assign(turn, {
        actor,
        memory: new Memory(writer, user ?? NEW_USER, toolbox.tools, log),
      });
      [known, about] = [recall(), undefined];
    }
    feed.follow(history.turn);
    turn.manifests = new Map(listTools().map(({ manifest }) => [manifest.name, manifest]));
    const move = nextMove({
      ...{ conversation: history.conversation, manifests: turn.manifests, closing, stepsPerTurn },
      canFindTools: listTools().some(isOnDemand),
      handedOver: readHandOver(writer.session) !== undefined,
      isOutOfTime: Date.now() >= deadline,
    });
    const ending = move && (await perform(move));
    if (!move || ending) return ending || undefined;
  }
}
