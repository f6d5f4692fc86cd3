import { fetchIdToken } from '../../http/id-tokens.js';
import { lightFetch } from '../../http/light-fetch.js';
import { HttpProblem } from '../../http/problem.js';
import { toolUrlVariable } from '../../toolbox/tool-url.js';
import { classifyFault, describeCause } from '../model/classify-fault.js';
import type { Gemini } from '../model/gemini.js';
import type { Bucket } from '../storage/bucket/bucket.js';
import { randomId } from '../storage/ids.js';

// A deploy asks again and again while it waits for something else.
const TRUST_MS = 10 * 60_000;
const answeredAt = new WeakMap<Gemini, number>();

/** Asks for one word. A fault that no wait mends is thrown as the problem that a turn would give. */
export async function probeGemini(gemini: Gemini, signal: AbortSignal): Promise<void> {
  if (Date.now() - (answeredAt.get(gemini) ?? 0) < TRUST_MS) return;
  const prompt = {
    systemInstruction: 'Answer with one word.',
    contents: [{ role: 'user', parts: [{ text: 'Say OK.' }] }],
    declarations: [],
    textOnly: true,
  };
  try {
    await gemini.generate(prompt, { stream: false, signal }).next();
    answeredAt.set(gemini, Date.now());
  } catch (error) {
    const { status, reason } = describeCause(error, gemini.keys);
    const { problem, remedy } = classifyFault(error, gemini.model);
    // A new role or API is refused for some minutes.
    if (remedy || status === 403) throw new Error(String(reason), { cause: error });
    const detail = `Gemini refused to answer as ${gemini.model}: ${String(reason)}`;
    throw new HttpProblem(problem.status, problem.code, detail);
  }
}

/** Writes, reads and deletes, since each takes a permission of its own. */
export async function probeBucket(bucket: Bucket): Promise<void> {
  const key = `health-${randomId()}`;
  await bucket.write(key, Buffer.from('ok'));
  await bucket.read(key);
  await bucket.delete(key);
}

/** Has a tool's function try its own store. */
export async function probeToolStore(name: string, signal: AbortSignal): Promise<void> {
  const url = process.env[toolUrlVariable(name)];
  // The tool runs in this process.
  if (!url) return;
  const headers = new Headers();
  if (url.startsWith('https:')) headers.set('authorization', `Bearer ${await fetchIdToken(url)}`);
  const response = await lightFetch(`${url.replace(/\/$/, '')}/ready`, { headers, signal });
  const body = (await response.json().catch(() => undefined)) as { detail?: string } | undefined;
  if (response.ok) return;
  throw new Error(body?.detail ?? `It answered ${response.status}.`);
}
