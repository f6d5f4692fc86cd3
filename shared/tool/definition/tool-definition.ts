import type * as z from 'zod';
import type { Log } from '../../http/log.js';
import type { Display, Failure, Issue, Outcome } from '../../result/envelope.js';
import type { Approval } from '../protocol/approval.js';
import type { ToolRule } from '../protocol/decision.js';
import type { SensitiveKind, StateScope } from '../protocol/manifest.js';
import type { CloudSettings } from './cloud-settings.js';
import type { Step } from './step.js';
import type { AsJson, Prerequisite, ResultsOf } from './tool-types.js';

export type Awaitable<Value> = Value | Promise<Value>;

export type ToolParameters = z.ZodType<Record<string, unknown>>;

/** What a tool's functions are told of a call. The model has no say in any of it but `state`. */
export interface HandlerContext<Prerequisites = Record<string, unknown>> {
  userId: string;
  roles: string[];
  /** Nobody knows who this is, and their `userId` is one that anyone can get anew. */
  guest?: boolean;
  claims: Record<string, unknown>;
  /** The user's when the call began, or else the agent's. By default they are `en` and `UTC`. */
  locale: string;
  timeZone: string;
  /** The remembered values of the parameters in `remember`. */
  state: Record<string, unknown>;
  /** The `result` of the last call of each tool in `after`. */
  prerequisites: Prerequisites;
  /** The same for every attempt at one call. Key side effects by it. */
  idempotencyKey: string;
  /** The conversation. It is empty for a direct caller, as is `ticket`. */
  sessionId: string;
  /** Names this call for a wakeup. Whoever has it can only have the agent look again. */
  ticket: string;
  /** Who has approved this call so far: the user first, and then a member of staff. */
  approvals: Approval[];
  /** Aborts when the caller stops waiting. */
  signal: AbortSignal;
  log: Log;
  /** Has the agent erase this call's sensitive values of the given kinds. */
  erase(...kinds: SensitiveKind[]): void;
  /** @internal The agent's replacements for the sentences of record tools. */
  phrases?: Record<string, string>;
}

/** What the person is asked to approve. */
export interface Question {
  summary: string;
  display?: Display;
  /** Of what the summary is about. If it has changed by the approval, the person is asked again. */
  version?: string | number | bigint | Date;
  /** JSON that `run` gets as `context.plan`. If it has changed by the approval, the person is asked again. */
  plan?: unknown;
  /** Roles. After the user, somebody else who has one of them must approve too. */
  approvers?: string[];
  /** How long staff have to approve, 3 days by default. Without `approvers`, how long the user has. */
  expiresInSeconds?: number;
}

export type ConfirmAnswer = string | Question | false | Failure;

type PlanIn<Asked> = Asked extends Failure
  ? never
  : 'plan' extends keyof Asked
    ? AsJson<Asked['plan']>
    : undefined;

/** What only `run` is given. */
export interface RunContext<Plan = unknown> {
  step: Step;
  /** The `plan` that `confirm` gave, and that was approved. */
  plan: Plan;
}

/** At most `most` in any `hours`, for one user over all sessions. */
export interface Budget<Args, Context> {
  /** Tools with the same name here share one budget. The tool's own name by default. */
  name?: string;
  /** What a call counts. It is asked again just before `run`, and must have no side effect. */
  amount(args: Args, context: Context): Awaitable<number>;
  most: number;
  hours: number;
  /** Says that the amounts are minor units of this currency, so that a refusal reads as money. */
  currency?: string;
}

/** A definition without its own types, and with what only Surehand's builders of tools give. */
export interface AnyDefinition extends ToolDefinition<ToolParameters, readonly Prerequisite[]> {
  /** Adds to parsed arguments what the model has no say in, or refuses them. */
  completeArguments?(
    args: Record<string, unknown>,
    context: HandlerContext,
  ): Promise<{ args: Record<string, unknown> } | Failure>;
  /** For a second attempt that the checks refuse: the answer, if the first is why they do. */
  findFirstAttempt?(
    args: Record<string, unknown>,
    context: HandlerContext,
  ): Promise<Outcome | undefined>;
  /** Further problems of arguments that did not parse, so that one answer has them all. */
  findMoreIssues?(args: unknown, found: Issue[], context: HandlerContext): Promise<Issue[]>;
}

export interface ToolDefinition<
  Parameters extends ToolParameters = ToolParameters,
  After extends readonly Prerequisite[] = string[],
  Answer extends Outcome = Outcome,
  LateAnswer extends Outcome | undefined = Outcome | undefined,
  Name extends string = string,
  Asked extends ConfirmAnswer = ConfirmAnswer,
  Context = HandlerContext<ResultsOf<After>>,
> {
  name: Name;
  /** The model chooses tools by this. */
  description: string;
  parameters: Parameters;
  /** Parameters that are saved after a Success, and filled in when the model leaves them out. */
  remember?: { [Key in keyof z.output<Parameters>]?: StateScope };
  /** Tools whose last call in this session must have succeeded. */
  after?: After;
  /** For each dotted path, where its value may come from: `'user'`, `'page'`, `'tool'` or `'tool.Field'`. */
  from?: Record<string, string[]>;
  budget?: Budget<z.output<Parameters>, Context>;
  /** Rules that refuse nothing, and log what they would have refused. */
  logOnly?: ToolRule[];
  /** Only callers with one of these roles see the tool, or may call it. */
  roles?: string[];
  /** Guests may call it too. */
  guests?: boolean;
  /** The tool does nothing that the user asks to have done, and any number of calls is safe. */
  readOnly?: boolean;
  /** `run` may be run again under the same `idempotencyKey`. Otherwise a call is sent at most once. */
  idempotent?: boolean;
  /** How long a call may take. 30 by default. */
  timeoutSeconds?: number;
  cloud?: CloudSettings;
  /** Gives a `failure` to refuse, or nothing. It runs before `confirm`, and again before `run`. */
  check?(args: z.output<Parameters>, context: Context): Awaitable<Failure | void>;
  /** Names what the call is about. Calls with the same text run one at a time, whoever the user. */
  lock?(args: z.output<Parameters>, context: Context): Awaitable<string>;
  /**
   * Gives the summary that the person must approve, a `failure` to refuse, or `false` when this
   * call needs no approval. It runs again just before `run`, so it must be safe to repeat.
   */
  confirm?(args: z.output<Parameters>, context: Context): Awaitable<Asked>;
  /**
   * Looks up, by `context.idempotencyKey`, what an earlier attempt at this call did; `undefined`
   * means nothing. It is asked when an answer is lost, and until a `Pending` or `Unknown` call has ended.
   */
  recover?(context: Context): Awaitable<LateAnswer>;
  /** Calls off a pending call. It answers as `recover` does: a `failure` if the call now never happens. */
  cancel?(context: Context): Awaitable<Outcome | undefined>;
  /** Settles what earlier calls left pending. `POST /sweep` runs it, and answers with its result. */
  sweep?(context: Pick<HandlerContext, 'log'>): Awaitable<object>;
  run(args: z.output<Parameters>, context: Context & RunContext<PlanIn<Asked>>): Awaitable<Answer>;
}
