import type { GoogleGenAIOptions } from '@google/genai';
import type { Delivery, DraftReply, ReplyVerdict, Turn } from '../api/agent-api.js';
import type { InboxItem } from '../api/staff-api.js';
import type { Authenticate, Identity } from '../auth/identity.js';
import type { Store } from '../store/store.js';
import type { CloudSettings } from '../tool/definition/cloud-settings.js';
import type { Awaitable } from '../tool/definition/tool-definition.js';
import type { Tool, Toolset } from '../tool/definition/tool.js';
import type { Webhook } from '../webhook/define-webhook.js';
import type { Phrases } from './phrases/languages.js';

const DEFAULT_LIMITS = {
  /** Rounds of tool calls in a turn, after which the model must answer in text. */
  stepsPerTurn: 20,
  /** After this the turn starts nothing more. Calls under way keep their own deadline. */
  secondsPerTurn: 120,
  /** For one user, over all sessions and instances. */
  messagesPerMinute: 120,
  /** For one end user, on any route. Each instance counts for itself. It grows with `messagesPerMinute`. */
  requestsPerMinute: 600,
  /** In any 24 hours, over all sessions. Past it, a user's messages are refused. */
  tokensPerUserPerDay: Infinity,
  /** How long a confirmation can be approved. */
  confirmationSeconds: 600,
  /** Messages last this long after they were written, and sessions after their last use. */
  retentionDays: 30,
};

export type Limits = typeof DEFAULT_LIMITS;

export const GUEST_LIMITS = {
  /** For all guests together, in any 24 hours. */
  tokensPerDay: 10_000_000,
  filesPerDay: 1000,
  /** From one address, reads apart. Each instance counts for itself. */
  requestsPerMinute: 60,
};

export const FILE_LIMITS = { perMessage: 4, perSession: 20, perUserPerDay: 100 };

/** What `onTurn` gets. */
export interface FinishedTurn extends Pick<Turn, 'usage' | 'receipts' | 'stopped'> {
  /** It has no claims if no request was waiting for the turn. */
  identity: Identity;
  sessionId: string;
  /** Where the turn begins in its session, as in the logs. */
  turn: number;
  model: string;
}

export interface AgentOptions<Entry extends Tool | Toolset = Tool> {
  tools: Entry[];
  /** Who the agent is and how it speaks. The tools' rules are added for you. */
  instructions?: string;
  /** What the model should know of the user, such as their name. It is asked once in a turn. */
  context?: (identity: Identity) => Awaitable<string | object | null | undefined>;
  /** For a user who names none. By default they are `en` and `UTC`. */
  locale?: string;
  timeZone?: string;
  /** Replaces what code says to a person, by locale: `{ es: { approve: 'Aceptar' } }`. */
  phrases?: Record<string, Partial<Phrases>>;
  /** `GEMINI_MODEL` overrides this. */
  model?: string;
  /** Takes over within a turn when `model` fails. */
  fallbackModel?: string;
  /** Not every model has `XHIGH`, and the default one does not. */
  thinkingLevel?: 'LOW' | 'MEDIUM' | 'HIGH' | 'XHIGH';
  /** Thinking counts against it. */
  maxOutputTokens?: number;
  /** For the Gemini client, which otherwise reads the environment. */
  gemini?: GoogleGenAIOptions;
  /** A built function has `backendAuth()` by default. In your own server there is no default. */
  authenticate?: Authenticate;
  /** Visitors may chat before they sign in, and call the tools that have `guests`. */
  guests?: boolean | Partial<typeof GUEST_LIMITS>;
  /** Users may send images and PDFs. A card that one shows cannot be hidden. */
  files?: boolean | Partial<typeof FILE_LIMITS>;
  /** The websites whose pages may call the agent, such as `https://example.com`. */
  allowedOrigins?: string[];
  /** For SMS and the like: a plain yes or no answers a waiting confirmation. */
  confirmByText?: boolean;
  /** With `false`, card numbers are hidden only where a user types one for a tool that takes it. */
  hideCards?: boolean;
  /** Service accounts that are trusted like `backendAuth()`'s caller when they send a Google ID token. */
  trustedAccounts?: string[];
  /** Public functions that other services call. */
  webhooks?: Webhook[];
  /** Sends what no request was waiting for: at least once, in order, and again if it throws. */
  deliver?: (delivery: Delivery) => unknown;
  /** Is told of each turn once it is stored, for your own accounts. If it throws, that is only logged. */
  onTurn?: (turn: FinishedTurn) => unknown;
  /** Is told of each new item in the inbox of staff: at least once, and again if it throws. */
  onInboxItem?: (item: InboxItem) => unknown;
  /** The roles whose inbox gets the calls that are stuck. `['staff']` by default. */
  operators?: string[];
  /** Keeps a record of each side effect, which these roles may read. It is kept 365 days by default. */
  audit?: { roles: string[]; retentionDays?: number };
  /** Sees the model's words before anyone else. It may replace them, or send the model back once. */
  checkReply?: (draft: DraftReply) => Awaitable<ReplyVerdict | void>;
  /** Rules that change nothing, and log what they would have done. A tool has its own `logOnly`. */
  logOnly?: 'checkReply'[];
  /** Where conversations are kept. Firestore by default. */
  store?: Store;
  limits?: Partial<Limits>;
  cloud?: CloudSettings;
  /** Deploys the MCP function too, with these settings. The local stack always serves it. */
  mcp?: CloudSettings;
}

export const OPTION_NAMES = Object.keys({
  tools: true,
  instructions: true,
  context: true,
  locale: true,
  timeZone: true,
  phrases: true,
  model: true,
  fallbackModel: true,
  thinkingLevel: true,
  maxOutputTokens: true,
  gemini: true,
  authenticate: true,
  guests: true,
  files: true,
  allowedOrigins: true,
  confirmByText: true,
  hideCards: true,
  trustedAccounts: true,
  webhooks: true,
  deliver: true,
  onTurn: true,
  onInboxItem: true,
  operators: true,
  audit: true,
  checkReply: true,
  logOnly: true,
  store: true,
  limits: true,
  cloud: true,
  mcp: true,
} satisfies Record<keyof AgentOptions, true>);

/** Whether a deploy gives the agent a task queue. */
export function usesQueue(options: AgentOptions): boolean {
  const { tools, webhooks = [], deliver, onInboxItem, cloud } = options;
  // A call of such a tool can outlive its turn, and only the sweep finds one whose instance died.
  const acts = tools.some(
    ({ manifest }) => !manifest.readOnly || manifest.confirm || manifest.recover,
  );
  return acts || webhooks.length > 0 || Boolean(deliver ?? onInboxItem) || cloud?.queue === true;
}

export function readLimits(given: Partial<Limits> = {}): Limits {
  const limits = readNumbers('limits', DEFAULT_LIMITS, given);
  limits.requestsPerMinute =
    given.requestsPerMinute ?? Math.max(limits.requestsPerMinute, 5 * limits.messagesPerMinute);
  return limits;
}

export function readNumbers<Numbers extends Record<string, number>>(
  option: string,
  defaults: Numbers,
  given: Partial<Numbers> | true,
): Numbers {
  const numbers: Record<string, number> = { ...defaults };
  for (const [name, value] of Object.entries(given as Partial<Record<string, number>>)) {
    if (!Object.hasOwn(numbers, name)) {
      throw new Error(
        `There is no limit "${name}". There are: ${Object.keys(numbers).join(', ')}.`,
      );
    }
    if (value === undefined || value === numbers[name]) continue;
    if (!(Number.isFinite(value) && value > 0))
      throw new Error(`${option}.${name} must be above 0.`);
    numbers[name] = value;
  }
  return numbers as Numbers;
}
