import assert from 'node:assert';
import { randomUUID } from 'node:crypto';
import { HttpAgent } from '@ag-ui/client';
import type { Session } from 'surehand/client';
import { png } from '../../test/support/files.js';
import type { Scale, Time } from './sheet.js';
import { asking, count, USUAL, type Shop } from './shop.js';

const WORDS = 'My order of 12 chairs came on 3 May, and I paid 1,250.00 EUR for it. ';
const textOf = (length: number): string => WORDS.repeat(length / WORDS.length + 1).slice(0, length);

export async function timeStaff({ as, url }: Shop, scale: Scale, time: Time): Promise<void> {
  const staff = as('sam', ['staff']);
  const listed = async (page: Promise<{ records: unknown[] }>) =>
    assert((await page).records.length > 0);
  const prepare = async () => staff.inboxItem((await staff.listInbox()).items[0]!.id);
  await time('Inbox: a page, by HTTP', 'level', async () => {
    const headers = { 'x-user-id': 'sam', 'x-user-roles': 'staff' };
    assert.equal((await (await fetch(`${url}/inbox`, { headers })).json()).items.length, 50);
  });
  await time('Inbox: every page', 'grows', async () => {
    let [cursor, seen] = [undefined as string | undefined, 0];
    do {
      const page = await staff.listInbox({ cursor });
      [cursor, seen] = [page.nextCursor, seen + page.items.length];
    } while (cursor);
    assert(seen > 0.99 * USUAL.items * scale);
  });
  await time('Inbox: the failures', 'level', () => staff.listFailed());
  await time('Inbox: read an item', 'level', (item) => item.read(), { prepare });
  await time('Inbox: close an item', 'level', (item) => item.close(), { prepare });
  await time('Audit: a page', 'level', () => listed(staff.listAudit()));
  await time('Audit: by user', 'level', () => listed(staff.listAudit({ userId: 'user5' })));
  await time('Audit: by user and tool', 'level', () =>
    listed(staff.listAudit({ userId: 'user5', tool: 'tool3' })),
  );
  const until = new Date(Date.now() - 0.9 * USUAL.records * scale * 60_000);
  await time('Audit: its oldest days', 'level', () => listed(staff.listAudit({ until })));
}

export async function timeSessions({ as, long }: Shop, scale: Scale, time: Time): Promise<void> {
  const user = as(`regular${scale}`);
  await time('Sessions: a page', 'level', () => user.listSessions());
  await time('Sessions: one more, with a turn', 'level', async () =>
    (await user.createSession()).send('Hello.'),
  );
  await time('Sessions: export the user', 'grows', async () =>
    assert((await user.exportUser()).sessions.length >= USUAL.sessions * scale),
  );
  await time('Sessions: delete the user', 'grows', () => user.deleteUser(), { rounds: 1 });
  await time('Long session: a turn', 'level', () => long.send('Hello.'));
  await time('Long session: read', 'level', () => long.read());
  await time('Long session: export', 'grows', () => as('talker').exportUser());
}

/** At ten times, each input is at its limit. */
export async function timeInputs({ as }: Shop, scale: Scale, time: Time): Promise<void> {
  const prepare = () => as(randomUUID()).createSession();
  const photo = new Blob([png(0, 700_000 * scale)], { type: 'image/png' });
  async function prepareFile() {
    const session = await prepare();
    return { session, id: await session.upload(photo) };
  }
  const takeSteps = (session: Session, steps: number) =>
    session.send(asking('takeSteps', { steps, first: 20, others: 20 }));

  await time('A message', 'grows', (one) => one.send(textOf(10_000 * scale)), { prepare });
  await time(
    'An action of steps',
    'grows',
    async (one) => assert.equal((await takeSteps(one, 5 * scale)).receipts[0]?.status, 'done'),
    { prepare },
  );
  await time('File: upload', 'grows', (one) => one.upload(photo), { prepare });
  await time('File: download', 'grows', ({ session, id }) => session.download(id), {
    prepare: prepareFile,
  });
  await time(
    'File: to the model and a tool',
    'grows',
    async ({ session, id }) => {
      const turn = await session.send(asking('weighFile', { file: '<FILE_1>' }), { files: [id] });
      assert.equal(turn.receipts[0]?.text, `${photo.size} bytes.`);
    },
    { prepare: prepareFile },
  );

  const refuse = (name: string, code: string, job: (session: Session) => Promise<unknown>) =>
    time(`Refusal: ${name}`, 'grows', (one) => assert.rejects(job(one), { code }), { prepare });
  const huge = new Blob([png(0, 7_500_000 * scale)], { type: 'image/png' });
  await refuse('a file over 7 MB', 'body_too_large', (one) => one.upload(huge));
  await refuse('a long message', 'message_too_long', (one) => one.send(textOf(100_001 * scale)));
}

export async function timeAgUi({ url }: Shop, scale: Scale, time: Time): Promise<void> {
  const connect = (user: string, threadId: string) =>
    new HttpAgent({ url: `${url}/ag-ui`, headers: { 'x-user-id': user }, threadId });
  function run(agent: HttpAgent, ...contents: unknown[]) {
    for (const content of contents)
      agent.addMessage({ id: randomUUID(), role: 'user', content: content as string });
    return agent.runAgent();
  }
  const long = connect('talker', 'long');
  await long.runAgent();
  // Its client sends the whole history with each run.
  await time('AG-UI: a run in the long session', 'grows', () => run(long, 'Hello.'));
  await time('AG-UI: a run with many messages', 'grows', () =>
    run(connect(randomUUID(), 'many'), ...count(5 * scale).map((index) => `Line ${index}.`)),
  );
  const value = png(0, 700_000 * scale).toString('base64');
  const image = { type: 'image', source: { type: 'data', mimeType: 'image/png', value } };
  await time('AG-UI: a run with a file', 'grows', () => run(connect(randomUUID(), 'a'), [image]));
}
