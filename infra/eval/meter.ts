import type { AgentOptions, FinishedTurn } from '../../shared/agent/agent-options.js';
import { AgentError, type Usage } from '../../shared/client/index.js';
import { lightFetch } from '../../shared/http/light-fetch.js';

export interface Spending {
  model: string;
  usage: Usage;
}

/** The model's provider did not serve a run, which then says nothing about the agent. */
export class ProviderFault extends Error {}

export function isProviderFault(error: unknown): error is Error {
  if (!(error instanceof AgentError)) return error instanceof ProviderFault;
  // A request that Gemini refuses, as for a tool's schema, is the agent's own doing.
  return error.code.startsWith('model_') && error.code !== 'model_refused_request';
}

/** Watches an agent's use of the model, also in turns that no request waits for. */
export class Meter {
  readonly spent: Spending[] = [];
  /** Set if an outage ended a turn with a notice in place of an error. */
  fault?: string;
  readonly failures: string[] = [];
  #unanswered = 0;
  #lastStatus?: number;

  /** The options through which it watches. */
  attach({ gemini }: AgentOptions): Pick<AgentOptions, 'gemini' | 'onTurn'> {
    const send = gemini?.httpOptions?.fetch ?? lightFetch;
    const fetch: typeof lightFetch = async (url, init) => {
      this.#unanswered++;
      this.#lastStatus = undefined;
      const response = await send(url, init);
      this.#lastStatus = response.status;
      if (response.ok) this.#unanswered = 0;
      return response;
    };
    return {
      gemini: { ...gemini, httpOptions: { ...gemini?.httpOptions, fetch } },
      onTurn: (turn) => this.#note(turn),
    };
  }

  #note({ model, usage, stopped }: FinishedTurn): void {
    if (usage.steps > 0) this.spent.push({ model, usage });
    if (stopped === 'model_unavailable' && this.#lastStatus === 400)
      return void this.failures.push('Gemini refused a request in the middle of a turn.');
    // The time limit of an agent that is merely slow cuts off one request at most.
    if (stopped === 'model_unavailable' || (stopped === 'time_limit' && this.#unanswered > 1))
      this.fault = 'Gemini stopped answering in the middle of a turn.';
  }
}
