// The local stack on this folder's project, with a store that is filled to a size.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createClient } from 'surehand/client';
import { mapLimited } from '../../infra/common/map-limited.js';
import { auditId } from '../../shared/agent/actions/audit-view.js';
import { openDatabase } from '../../shared/agent/storage/database.js';
import { ownerOf, randomId } from '../../shared/agent/storage/ids.js';
import { createEmbeddedStore } from '../../shared/store/embedded/embedded-store.js';
import { startGeminiServer } from '../../shared/testing/gemini-server.js';
import { startStack } from '../../test/support/stack.js';
import { listChildren } from '../cores.js';
import type { Scale } from './sheet.js';

export const USUAL = { items: 1000, records: 10_000, sessions: 100, turns: 100 };
const BATCH = 250;

export const count = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** A message that makes the model call this tool. */
export const asking = (name: string, args = {}): string => JSON.stringify({ name, args });

export async function startShop() {
  const model = await startGeminiServer(({ body: { contents } }) => {
    const text = contents.at(-1)?.parts?.find((part) => part.text?.startsWith('{"name"'))?.text;
    return { parts: [text ? { functionCall: JSON.parse(text) } : { text: 'All right.' }] };
  });
  const stack = await startStack({
    store: 'embedded',
    project: fileURLToPath(new URL('.', import.meta.url)),
    env: { GEMINI_API_KEY: 'bench', GOOGLE_GEMINI_BASE_URL: model.url },
  });
  const url = `${stack.url}/agent`;
  const as = (userId: string, roles: string[] = []) => createClient({ url, userId, roles });
  const long = await as('talker').createSession({ key: 'long' });
  const store = createEmbeddedStore(join(stack.data, 'embedded.db'));
  const { audit } = openDatabase(store);
  let filled = 0;

  /** The audit's records are copies of a real one, a minute apart. All else is made through the API. */
  async function fill(scale: Scale): Promise<void> {
    const more = scale - filled;
    await mapLimited(count(USUAL.items * more), async () =>
      (await as(randomUUID()).createSession()).send(asking('askForPerson')),
    );
    await mapLimited(count(USUAL.sessions * scale), async () =>
      (await as(`regular${scale}`).createSession()).send('Hello.'),
    );
    for (const turn of count(USUAL.turns * more)) await long.send(`Hello for time ${turn}.`);
    const [real] = await audit.query({ limit: 1 });
    for (let at = USUAL.records * filled; at < USUAL.records * scale; at += BATCH) {
      const copies = count(BATCH).map((index) => {
        const id = auditId(Date.now() - (at + index) * 60_000, randomId());
        const [owner, tool] = [ownerOf(`user${(at + index) % 97}`), `tool${(at + index) % 7}`];
        return audit.set(id, { ...real!.data, owner, tool });
      });
      await store.commit(copies);
    }
    filled = scale;
  }

  const isAgent = (pid: number): boolean =>
    readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('/functions/agent');
  return {
    ...{ stack, url, as, long, fill },
    agentPid: listChildren(stack.pid).find(isAgent)!,
    async stop() {
      store.close();
      await Promise.all([stack.stop(), model.close()]);
    },
  };
}

export type Shop = Awaited<ReturnType<typeof startShop>>;
