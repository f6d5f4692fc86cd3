import { setTimeout as sleep } from 'node:timers/promises';
import type { Part } from '@google/genai';
import type { AgentOptions } from '../../shared/agent/agent-options.js';
import { readUsage } from '../../shared/agent/conversation/usage.js';
import { classifyFault } from '../../shared/agent/model/classify-fault.js';
import { createGemini, type Gemini, type Prompt } from '../../shared/agent/model/gemini.js';
import { ModelRota } from '../../shared/agent/model/model-rota.js';
import { ProviderFault, type Spending } from './meter.js';
import { BUTTONS, writePersonPrompt, type Button, type Line, type Role } from './person-prompt.js';

const MOST_BAD_ANSWERS = 3;
const TIMEOUT_MS = 60_000;

export type Move = { say: string } | { press: Button };

/** The model that plays a persona. It sees what a chat shows, and never the agent's calls. */
export class Person {
  readonly spent: Spending[] = [];
  /** Oldest first. */
  readonly transcript: Line[] = [];
  readonly #role: Role;
  readonly #model: string;
  readonly #gemini: Gemini;

  constructor(role: Role, model: string, { gemini }: AgentOptions) {
    this.#role = role;
    this.#model = model;
    this.#gemini = createGemini({ tools: [], gemini });
  }

  /** A message, or one of `buttons`. */
  async move(buttons: Button[]): Promise<Move> {
    for (let attempt = 0; attempt < MOST_BAD_ANSWERS; attempt++) {
      const prompt = writePersonPrompt(this.#role, this.transcript, buttons, attempt > 0);
      const move = readMove(await this.#ask(prompt), buttons);
      if (move) return move;
    }
    const choices = ['a message', ...buttons].join(' or ');
    throw new ProviderFault(
      `The person's model gave ${MOST_BAD_ANSWERS} answers that were not ${choices}.`,
    );
  }

  async #ask(prompt: Prompt): Promise<Part[]> {
    const model = this.#model;
    const rota = new ModelRota([model]);
    for (;;) {
      try {
        const options = { model, stream: false, signal: AbortSignal.timeout(TIMEOUT_MS) };
        for await (const { candidates, usageMetadata } of this.#gemini.generate(prompt, options)) {
          this.spent.push({ model, usage: readUsage(usageMetadata) });
          return candidates?.[0]?.content?.parts ?? [];
        }
        return [];
      } catch (error) {
        const fault = classifyFault(error, model);
        const next = rota.next(model, fault);
        if (!next) throw new ProviderFault(`The person's model failed: ${fault.problem.message}`);
        await sleep(next.delayMs);
      }
    }
  }
}

function readMove(parts: Part[], buttons: Button[]): Move | undefined {
  const say = parts
    .map(({ text = '', thought }) => (thought ? '' : text))
    .join('')
    .trim();
  // A model may print a button's name in place of calling it.
  const printed = Object.keys(BUTTONS).find(
    (name) => name === say.toLowerCase().replace(/[^\p{L}\d]/gu, ''),
  );
  const pressed = parts.find((part) => part.functionCall)?.functionCall?.name ?? printed;
  if (pressed === undefined) return say ? { say } : undefined;
  const press = buttons.find((button) => button === pressed);
  return press && { press };
}
