import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { generateText, stepCountIs, tool } from 'ai';
import * as z from 'zod';
import { firestore } from './firestore.js';

const google = createGoogleGenerativeAI({
  apiKey: process.env.GEMINI_API_KEY,
  baseURL: `${process.env.GOOGLE_GEMINI_BASE_URL}/v1beta`,
});
const model = google('gemini-3.8-flash');
const sessions = firestore.collection('aiSdkSessions');
const tools = {
  getWeather: tool({
    description: 'Gives the weather.',
    inputSchema: z.object({ city: z.string() }),
    execute: ({ city }) => ({ city, celsius: 18 }),
  }),
  saveNote: tool({
    description: 'Saves a note.',
    inputSchema: z.object({ note: z.string() }),
    execute: ({ note }) => ({ note, saved: true }),
  }),
};

const payBill = tool({
  description: 'Pays a bill.',
  inputSchema: z.object({ dollars: z.number() }),
  execute: ({ dollars }) => ({ dollars, paid: true }),
});

export async function handler({ body: { sessionId, text, approvalId }, headers }, response) {
  const document = sessions.doc(sessionId);
  const messages = [
    ...JSON.parse((await document.get()).get('messages') ?? '[]'),
    approvalId
      ? { role: 'tool', content: [{ type: 'tool-approval-response', approvalId, approved: true }] }
      : { role: 'user', content: text },
  ];
  const result = await generateText({
    model,
    instructions: 'Be brief.',
    messages,
    ...(headers['x-user-roles']
      ? { tools: { ...tools, payBill }, toolApproval: { payBill: 'user-approval' } }
      : { tools }),
    stopWhen: stepCountIs(10),
  });
  await document.set({ messages: JSON.stringify([...messages, ...result.responseMessages]) });
  const asked = result.content.find(({ type }) => type === 'tool-approval-request');
  response.json({ reply: result.text, approvalId: asked?.approvalId });
}
