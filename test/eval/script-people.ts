import { chooseReply } from '../../infra/stand-in/choose-reply.js';

export const isPerson = (body) => JSON.stringify(body.systemInstruction).includes('You play a');

export const chatOf = (body): string => body.contents[0].parts[0].text;

export const press = (name: string) => ({ parts: [{ functionCall: { name, args: {} } }] });

/** The next of a person's moves, by how many the chat shows. After the last they leave. */
export function followScript(body, moves: string[]) {
  const move = moves[chatOf(body).match(/^\{"from":"(you|button)"/gm)?.length ?? 0] ?? 'leave';
  return /^(approve|decline|leave)$/.test(move) ? press(move) : { parts: [{ text: move }] };
}

export const answerAsStandIn = (body) => ({ parts: chooseReply(body) });

export const refuse = (status: number, message: string) => ({
  status,
  raw: JSON.stringify({ error: { code: status, message } }),
});
