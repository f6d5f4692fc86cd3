import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import * as z from 'zod';
import { SKIP_SIGNATURE } from '../../../shared/agent/model/build-contents.js';
import { choosesVertex, DEFAULT_MODEL } from '../../../shared/agent/model/model-settings.js';
import { defineTool, failure, success } from '../../../shared/index.js';
import { pdf } from '../../support/files.js';
import { requireVariables, type Service } from '../service.js';
import { FORCED, openGemini } from './gemini-client.js';
import { startGeminiFake } from './gemini-fake.js';

const QUESTION = 'Where is order A-17? Use trackOrder.';
const TEXT = { text: expect.stringMatching(/\S/), tools: [] };
const refusal = (code, remedy?) => ({ code, remedy, said: expect.any(String) });
const SIGNATURE_REFUSED = refusal('model_refused_request', 'drop-signatures');

const defineTracker = (run, fields = {}) =>
  defineTool({
    name: 'trackOrder',
    description: 'Says where an order is.',
    readOnly: true,
    parameters: z.object({ orderId: z.string(), ...fields }),
    run,
  });
const shipped = () => success({ place: 'Leeds' });
const tools = [defineTracker(shipped)];
/** With tools declared, and none to be called. */
const forText = { tools, textOnly: true };

const user = (text, ...more) => ({ role: 'user', parts: [{ text }, ...more] });
const call = (orderId, thoughtSignature?) => ({
  functionCall: { name: 'trackOrder', args: { orderId } },
  thoughtSignature,
});
const file = (mimeType, bytes) => ({ inlineData: { mimeType, data: bytes.toString('base64') } });

/** The question, a model step of these parts, and a result for each of its calls. */
function afterStep(...parts) {
  const results = parts
    .flatMap(({ functionCall }) => functionCall ?? [])
    .map(({ id, name }) => ({ functionResponse: { id, name, response: shipped() } }));
  return [user(QUESTION), { role: 'model', parts }, { role: 'user', parts: results }];
}

function writeBlankPdf() {
  let text = '%PDF-1.4\n';
  const places = [
    '/Type /Catalog /Pages 2 0 R',
    '/Type /Pages /Kids [3 0 R] /Count 1',
    '/Type /Page /Parent 2 0 R /MediaBox [0 0 200 200] /Resources << >>',
  ].map((object, index) => {
    const place = `${String(text.length).padStart(10, '0')} 00000 n \n`;
    text += `${index + 1} 0 obj\n<< ${object} >>\nendobj\n`;
    return place;
  });
  const table = `xref\n0 4\n0000000000 65535 f \n${places.join('')}`;
  return Buffer.from(
    `${text}${table}trailer\n<< /Size 4 /Root 1 0 R >>\nstartxref\n${text.length}\n%%EOF\n`,
  );
}

export const gemini: Service<Awaited<ReturnType<typeof openGemini>>> = {
  name: 'gemini',
  title: 'Gemini',
  redirects: ['GOOGLE_GEMINI_BASE_URL', 'GOOGLE_VERTEX_BASE_URL'],
  plan(environment) {
    const isVertex = choosesVertex(environment);
    if (isVertex) requireVariables(environment, 'GOOGLE_CLOUD_PROJECT');
    else if (!environment.GOOGLE_API_KEY) requireVariables(environment, 'GEMINI_API_KEY');
    const way = isVertex ? `on Vertex in ${environment.GOOGLE_CLOUD_PROJECT}` : 'by API key';
    return `It will send about 30 small requests to ${environment.GEMINI_MODEL ?? DEFAULT_MODEL}, ${way}. They are billed, and create nothing.`;
  },
  standIn: startGeminiFake,
  open: openGemini,
  assumptions: {
    async 'An answer ends with STOP, and counts its tokens.'({ ask }) {
      const { usage, ...answer } = await ask([user('Say hello.')]);
      expect(answer).toMatchObject(TEXT);
      expect(Math.min(usage.inputTokens, usage.outputTokens)).toBeGreaterThan(0);
    },

    async 'A stream brings its text in pieces, and ends with STOP and the count of tokens.'({
      ask,
    }) {
      const answer = await ask([user('Count from 1 to 100 in words.')], { stream: true });
      expect(answer).toMatchObject(TEXT);
      expect(answer.pieces.length).toBeGreaterThan(1);
      expect(answer.usage.outputTokens).toBeGreaterThan(0);
    },

    async 'A call arrives whole, streamed or not, and the first of a model step is signed.'({
      ask,
    }) {
      for (const stream of [false, true]) {
        const { parts = [] } = await ask([user(QUESTION)], { tools, stream, ...FORCED });
        expect(parts.find(({ functionCall }) => functionCall)).toMatchObject({
          functionCall: { name: 'trackOrder', args: { orderId: expect.any(String) } },
          thoughtSignature: expect.any(String),
        });
      }
    },

    async 'A streamed call is taken back as it came, with its result.'({ ask }) {
      const { parts } = await ask([user(QUESTION)], { tools, stream: true, ...FORCED });
      expect(await ask(afterStep(...parts), forText)).toMatchObject(TEXT);
    },

    async 'A call of this turn with no signature is refused, in words that name the signature.'({
      askForFault,
    }) {
      expect(await askForFault(afterStep(call('A-17')), { tools })).toEqual(SIGNATURE_REFUSED);
    },

    async 'A signature that is not its own is refused, in words that name the signature.'({
      askForFault,
    }) {
      const history = afterStep(call('A-17', btoa('the signature of another model')));
      expect(await askForFault(history, { tools })).toEqual(SIGNATURE_REFUSED);
    },

    async 'The mark that skips the check stands in for a signature, on the first of two calls.'({
      ask,
    }) {
      const history = afterStep(call('A-17', SKIP_SIGNATURE), call('A-18'));
      expect(await ask(history, forText)).toMatchObject(TEXT);
    },

    async "A user's text may follow a result, or another text, with no answer between."({ ask }) {
      const history = [...afterStep(call('A-17', SKIP_SIGNATURE)), user('Hello?'), user('Well?')];
      expect(await ask(history, forText)).toMatchObject(TEXT);
    },

    async 'With calls forbidden, it answers in text even when it is told to call.'({ ask }) {
      expect(await ask([user(QUESTION)], forText)).toMatchObject(TEXT);
    },

    async 'A declaration may use the keywords, formats and references that Surehand makes of zod types.'({
      ask,
    }) {
      const part = z.object({ name: z.string(), parts: z.array(z.lazy(() => part)) });
      const { shape } = z
        .object({
          code: z
            .string()
            .min(2)
            .max(9)
            .regex(/^[A-Z]+$/)
            .meta({ title: 'Code' }),
          count: z.int().min(1).max(9).default(1),
          speed: z.enum(['slow', 'fast']).nullable(),
          size: z.literal([1, 2]),
          tags: z.array(z.string()).min(1).max(3).meta({ uniqueItems: true }),
          point: z.tuple([z.number(), z.number()]),
          notes: z.record(z.string(), z.boolean()),
          to: z.discriminatedUnion('by', [
            z.object({ by: z.literal('mail'), address: z.email() }),
            z.object({ by: z.literal('web'), address: z.url(), id: z.uuid() }),
          ]),
          when: z.union([z.iso.date(), z.iso.datetime(), z.iso.duration()]),
          hour: z.string().meta({ format: 'time' }),
          part,
        })
        .partial();
      const answer = await ask([user(QUESTION)], { tools: [defineTracker(shipped, shape)] });
      expect(answer).toMatchObject({ parts: expect.any(Array) });
    },

    async "An agent's turn runs a call and ends in a reply, even if the result holds a $ref key."({
      takeTurn,
    }) {
      await expectWholeTurn(takeTurn, () => success({ place: { $ref: '#/places/leeds' } }));
    },

    async "An agent's turn ends in a reply after a call that failed."({ takeTurn }) {
      await expectWholeTurn(takeTurn, () => failure('not_found', 'There is no such order.'));
    },

    async 'The thinking levels LOW, MEDIUM and HIGH are taken.'({ ask }) {
      for (const thinkingLevel of ['LOW', 'MEDIUM', 'HIGH'])
        expect(await ask([user('Say hello.')], { thinkingLevel })).toMatchObject(TEXT);
    },

    async 'An answer that outgrows maxOutputTokens ends with MAX_TOKENS.'({ ask }) {
      const answer = await ask([user('Count from 1 to 100 in words.')], { maxOutputTokens: 5 });
      expect(answer).toMatchObject({ stopped: 'too_long' });
    },

    async 'An image and a PDF can be sent inline.'({ ask }) {
      const image = readFileSync(new URL('../../../docs/playground.png', import.meta.url));
      const files = [file('image/png', image), file('application/pdf', writeBlankPdf())];
      expect(await ask([user('How many files are these?', ...files)])).toMatchObject(TEXT);
    },

    async 'A file that it cannot read is refused, and is not taken for an outage.'({
      askForFault,
    }) {
      const message = user('What is this?', file('application/pdf', pdf('broken')));
      expect(await askForFault([message])).toEqual(refusal('model_refused_request'));
    },

    async 'A model that does not exist is a 404.'({ askForFault }) {
      const fault = await askForFault([user('Say hello.')], { model: 'gemini-no-such-model' });
      expect(fault).toEqual(refusal('model_not_found'));
    },

    async 'A wrong API key is refused in words that name the key.'({ askForFault }) {
      const gemini = { enterprise: false, apiKey: 'wrong-key' };
      const fault = await askForFault([user('Say hello.')], { gemini });
      expect(fault).toEqual(refusal('model_credentials'));
    },
  },
};

async function expectWholeTurn(takeTurn, run) {
  const { reply, stopped, calls } = await takeTurn(QUESTION, [defineTracker(run)]);
  expect({ reply, stopped, firstResult: calls[0]?.result }).toEqual({
    reply: TEXT.text,
    stopped: undefined,
    firstResult: expect.objectContaining({ status: run().status }),
  });
}
