import type {
  Content,
  FunctionCallingConfigMode,
  FunctionDeclaration,
  GenerateContentConfig,
  GenerateContentResponse,
  GoogleGenAI,
  GoogleGenAIOptions,
  ThinkingLevel,
} from '@google/genai';
import { lightFetch } from '../../http/light-fetch.js';
import type { AgentOptions } from '../agent-options.js';
import { guardStream } from './guard-stream.js';
import { chooseModel, choosesVertex } from './model-settings.js';

export interface Prompt {
  systemInstruction: string;
  declarations: FunctionDeclaration[];
  /** Tools that the model may call all the same. */
  undeclared?: string[];
  contents: Content[];
  textOnly: boolean;
}

export interface Gemini {
  model: string;
  /** With the fallback, in the order in which to try them. */
  models: string[];
  /** For a minute the fallback comes first, so that not every turn waits out the same silence. */
  noteSilence(model: string): void;
  /** The API keys that may be in use, which must stay out of the log. */
  keys: string[];
  /** Loads the client in the background, for a cold instance that is waiting on its store. */
  warmUp(): void;
  /** One request. Without `stream`, its whole response is the only chunk. */
  generate(
    prompt: Prompt,
    options: { model?: string; stream: boolean; signal: AbortSignal },
  ): AsyncGenerator<GenerateContentResponse>;
}

export function createGemini(options: AgentOptions): Gemini {
  let client: Promise<GoogleGenAI> | undefined;
  let silentAt = -Infinity;
  return {
    get model() {
      return chooseModel(options.model);
    },
    get models() {
      const models = [...new Set([this.model, options.fallbackModel || this.model])];
      return Date.now() - silentAt < 60_000 ? models.reverse() : models;
    },
    noteSilence(model) {
      silentAt = model === this.model ? Date.now() : -Infinity;
    },
    get keys() {
      return findKeys(options.gemini);
    },
    warmUp() {
      // After the store's request has gone out. `generate` reports a failure.
      if (!client) setTimeout(() => void preload().catch(() => {}), 1);
    },
    async *generate(prompt, { model = chooseModel(options.model), stream, signal }) {
      checkCredentials(options.gemini);
      const { models } = await (client ??= connect(options.gemini));
      // Models differ in the levels that they take.
      const thinkingLevel = model === this.model ? options.thinkingLevel : undefined;
      const config = { ...configure(prompt, { ...options, thinkingLevel }), abortSignal: signal };
      const request = { model, contents: prompt.contents, config };
      if (stream) yield* await models.generateContentStream(request);
      else yield await models.generateContent(request);
    },
  };
}

export class MissingCredentialsError extends Error {
  override name = 'MissingCredentialsError';
}

export function checkCredentials(given: GoogleGenAIOptions = {}): void {
  if (usesVertex(given) || findKeys(given).length > 0) return;
  throw new MissingCredentialsError(
    'Neither GEMINI_API_KEY nor GOOGLE_GENAI_USE_ENTERPRISE is set.',
  );
}

function findKeys({ apiKey }: GoogleGenAIOptions = {}): string[] {
  const { GEMINI_API_KEY, GOOGLE_API_KEY } = process.env;
  return [apiKey, GEMINI_API_KEY, GOOGLE_API_KEY].flatMap((key) => key || []);
}

function usesVertex(given: GoogleGenAIOptions): boolean {
  return given.enterprise ?? given.vertexai ?? choosesVertex(process.env);
}

async function preload(): Promise<void> {
  await import('@google/genai');
  // Node loads the classes of `fetch` on first use, and the client needs them.
  new Headers();
}

async function connect(given: GoogleGenAIOptions = {}): Promise<GoogleGenAI> {
  const { GoogleGenAI } = await import('@google/genai');
  return new GoogleGenAI({
    // The client's default differs between its majors.
    apiVersion: usesVertex(given) ? 'v1beta1' : 'v1beta',
    ...given,
    httpOptions: {
      ...given.httpOptions,
      fetch: guardStream(given.httpOptions?.fetch ?? lightFetch),
    },
  });
}

function configure(prompt: Prompt, options: AgentOptions): GenerateContentConfig {
  const { thinkingLevel, maxOutputTokens } = options;
  const hasTools = prompt.declarations.length > 0;
  const forbidCalls = { functionCallingConfig: { mode: 'NONE' as FunctionCallingConfigMode } };
  return {
    systemInstruction: prompt.systemInstruction || undefined,
    maxOutputTokens,
    ...(hasTools && { tools: [{ functionDeclarations: prompt.declarations }] }),
    ...(hasTools && prompt.textOnly && { toolConfig: forbidCalls }),
    ...(thinkingLevel && { thinkingConfig: { thinkingLevel: thinkingLevel as ThinkingLevel } }),
  };
}
