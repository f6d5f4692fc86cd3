// What holds for every fixture. Each takes what `restore` gives.
import { expect } from 'vitest';

/** The routes show all that the release's did. They may show more fields. */
export async function expectSameViews({ seen, session, sam }) {
  const read = await session.read();
  expect(read).toMatchObject(seen.session);
  for (const { id } of seen.waiting) expect(read.waiting.map((open) => open.id)).toContain(id);
  expect(await sam.inbox()).toMatchObject(seen.inbox);
  expect((await sam.audit()).records).toMatchObject(seen.audit);
}

/** A request that was answered gets the same turn again under its `Idempotency-Key`. */
export async function expectReplays({ fixture, model, resend }) {
  for (const request of fixture.requests.filter(({ turn }) => turn)) {
    const { reply, receipts = expect.any(Array) } = request.turn;
    expect(await resend(request)).toMatchObject({ status: 200, body: { reply, receipts } });
  }
  expect(model.requests).toEqual([]);
}

/** The session goes, and nothing that waited in it reaches staff, the model or the user. */
export async function expectDeletion({ agent, session, sam, model, delivered, settle }) {
  expect((await agent.request('DELETE', session.path)).status).toBe(204);
  await settle();
  expect((await agent.request('GET', session.path)).status).toBe(404);
  expect([await sam.inbox(), model.requests, delivered]).toEqual([[], [], []]);
}
