import {
  closeRequest,
  resolveRequest,
  staffAnswerRequest,
  staffMessageRequest,
} from '../../api/requests.js';
import { HttpProblem } from '../../http/problem.js';
import type { ActionEvent } from '../actions/action.js';
import type { Actions } from '../actions/actions.js';
import type { Jobs } from '../jobs/jobs.js';
import { endHandOver, writeForStaff } from '../sessions/hand-over.js';
import type { OpenItem } from '../storage/items.js';
import type { Scheduler } from '../schedule/scheduler.js';
import type { Storage } from '../sessions/storage.js';
import type { Settings } from '../settings.js';
import { Snapshot, type Draft } from '../storage/draft.js';
import { deriveId, isId } from '../storage/ids.js';
import { maskInData } from '../storage/mask.js';
import { cannotOpen } from '../storage/problems.js';
import { blindEach } from '../storage/seal.js';
import type { ItemDocument } from '../storage/waiting-documents.js';
import { QUEUED } from '../turns/request-records.js';
import { checkText } from './check-text.js';
import { findItem, itemClosed, reachThrough } from './find-items.js';
import type { RouteContext, Routes } from './route.js';

const WHAT_IT_TAKES = {
  approval: 'An approval takes only an answer.',
  hand_over: 'A hand-over takes messages, and is closed.',
  stuck: 'A stuck call is resolved if an effect is in doubt, and otherwise closed.',
};

const DONE = { status: 200, body: {} } as const;

type Word = { by: string; note?: string; requestId?: string };

export function staffRoutes(
  { database }: Storage,
  settings: Settings,
  actions: Actions,
  scheduler: Scheduler,
  jobs: Jobs,
): Routes<`POST /inbox${string}`> {
  /** Does something to an open item, unless an earlier attempt at this request already has. */
  function act(
    context: RouteContext,
    kind: ItemDocument['kind'],
    body: { note?: string; text?: string },
    change: (draft: Draft, open: OpenItem, word: Word) => Promise<unknown>,
  ): Promise<ItemDocument> {
    const { id, identity, request, log } = context;
    const key = request.headers['idempotency-key'];
    const requestIds = key
      ? blindEach(id, identity.userId, key, body).map((hash) => deriveId('staff', hash))
      : [];
    const note = body.note?.trim() ? maskInData(settings, checkText(body.note.trim())) : undefined;
    return new Snapshot(database.store).commit(async (draft) => {
      const item = await findItem(draft, database, context, { toAct: true });
      if (item.kind !== kind) throw new HttpProblem(409, 'wrong_kind', WHAT_IT_TAKES[item.kind]);
      for (const requestId of requestIds) {
        if (
          item.closed?.requestId === requestId ||
          (await draft.read(database.requests, requestId))
        )
          return item;
      }
      await change(draft, await reachThrough(database, id, item, log), {
        by: identity.userId,
        note,
        requestId: requestIds[0],
      });
      return item;
    });
  }

  /** The first word on an action counts, and the rest follows from it in a job. */
  async function decide(
    context: RouteContext,
    kind: 'approval' | 'stuck',
    body: { note?: string },
    toEvent: (word: Word) => ActionEvent,
  ): Promise<typeof DONE> {
    const { openCallId: id = '' } = await act(
      context,
      kind,
      body,
      async (draft, { item }, word) => {
        const moved = await actions.change(item.openCallId ?? '', toEvent(word))(draft);
        if (moved === 'sealed') throw cannotOpen(context.log, 'An action');
        // The action was read after its item, and may have moved on meanwhile, even to another item.
        if (moved?.before.itemId === context.id && moved.action !== moved.before) return;
        const { closed = null } =
          (await draft.read(database.inbox, context.id, { anew: true })) ?? {};
        throw closed || kind !== 'stuck'
          ? itemClosed(closed)
          : new HttpProblem(409, 'wrong_kind', WHAT_IT_TAKES[kind]);
      },
    );
    // With no queue, nothing goes on once this request is answered.
    if (scheduler.kind === 'none') await jobs.run({ kind: 'look', id }, context);
    else await scheduler.nudge(context.log, { kind: 'look', id });
    return DONE;
  }

  /** Takes a failure off its list. Doing so twice is no fault. */
  function dismiss(context: RouteContext): Promise<typeof DONE> {
    return new Snapshot(database.store).commit(async (draft) => {
      const item = await findItem(draft, database, context, { toAct: true });
      draft.put(database.inbox, context.id, { ...item, openTo: [] });
      return DONE;
    });
  }

  return {
    async 'POST /inbox/{itemId}/answer'(context, { readBody }) {
      const { approve, note } = await readBody(staffAnswerRequest);
      const body = { approve, note };
      return decide(context, 'approval', body, (word) => ({
        type: 'staffAnswer',
        approve,
        ...word,
      }));
    },
    async 'POST /inbox/{itemId}/resolve'(context, { readBody }) {
      const body = await readBody(resolveRequest);
      const result = maskInData(settings, body.result);
      return decide(context, 'stuck', body, (word) => ({
        type: 'resolve',
        happened: body.happened,
        result,
        ...word,
      }));
    },
    async 'POST /inbox/{itemId}/messages'(context, { readBody }) {
      const text = checkText((await readBody(staffMessageRequest)).text);
      const { sessionId } = await act(
        context,
        'hand_over',
        { text },
        async (draft, open, { by, requestId }) => {
          const { owner, sessionId } = open.item;
          const expiresAt = await writeForStaff(draft, database, settings, open, { by, text });
          if (requestId)
            draft.put(database.requests, requestId, {
              owner,
              sessionId,
              expiresAt,
              fingerprint: '',
              turn: QUEUED,
            });
        },
      );
      await jobs.drainNow(sessionId, context);
      return DONE;
    },
    async 'POST /inbox/{itemId}/close'(context, { readBody }) {
      const body = await readBody(closeRequest);
      const found = isId(context.id) ? (await database.inbox.get(context.id))?.data : undefined;
      if (found?.kind === 'stuck')
        return decide(context, 'stuck', body, (word) => ({ type: 'resolve', ...word }));
      if (found?.closed && found.sealed) return dismiss(context);
      const { sessionId } = await act(context, 'hand_over', body, (draft, open, word) =>
        endHandOver(draft, database, settings, open, { ...word, how: 'handed_back' }),
      );
      await jobs.drainNow(sessionId, context);
      return DONE;
    },
  };
}
