import type { Log } from '../http/log.js';
import type { Tool } from '../tool/definition/tool.js';
import { DISPLAY_RULE, isFitDisplay } from '../tool/protocol/display.js';
import type { ToolManifest } from '../tool/protocol/manifest.js';
import type { GivenFiles, ToolPlan, ToolRequest, ToolResponse } from '../tool/protocol/protocol.js';
import { pick } from '../values/pick.js';
import { rankTools, type Hints } from './rank-tools.js';
import { sendCall, sendPlan, unavailable, type SendScope, type Silence } from './send-call.js';

const WAKE = { everyMs: 60_000, mostTools: 5, timeoutMs: 20_000 };
const LONGEST_TIMEOUT_SECONDS = 3600;

/** A call is decided again this often when its tool has other rules. Two revisions may share its traffic. */
export const MOST_MANIFEST_CHANGES = 3;

type ReadFile = (key: string) => Promise<Buffer | undefined>;

/** A caller's way to its tools. It keeps the newest manifest that each has shown it. */
export class Toolbox {
  readonly #built: Tool[];
  readonly #wokenAt = new Map<string, number>();
  readonly #readFile: ReadFile | undefined;
  #tools: Tool[];

  constructor(tools: Tool[], readFile?: ReadFile) {
    this.#readFile = readFile;
    this.#built = this.#tools = tools;
  }

  /** The same list until a manifest changes. */
  get tools(): readonly Tool[] {
    return this.#tools;
  }

  find(name: string): Tool | undefined {
    return this.#tools.find(({ manifest }) => manifest.name === name);
  }

  async plan(tool: Tool, request: ToolRequest, scope: SendScope): Promise<ToolPlan> {
    const whole = await this.#addFiles(request, scope.log);
    const plan = whole ? await sendPlan(tool, whole, scope) : 'unreached';
    if (typeof plan === 'string') return { objection: unavailable(tool.manifest.name) };
    this.#takeUp(tool, plan.manifest, scope.log);
    return plan;
  }

  async send(
    ...[tool, route, request, scope]: Parameters<typeof sendCall>
  ): Promise<ToolResponse | Silence> {
    const { log } = scope;
    const whole = await this.#addFiles(request, log);
    const answer = whole ? await sendCall(tool, route, whole, scope) : 'unreached';
    if (typeof answer === 'string') return answer;
    this.#takeUp(tool, answer.manifest, log);
    if (answer.display !== undefined && !isFitDisplay(answer.display)) {
      log.warn(`A display is left out: ${DISPLAY_RULE}`, { tool: tool.manifest.name });
    }
    return answer;
  }

  /** Starts the few tools that a turn is likely to use, in the background. */
  wakeLikely(hints: Hints, log: Log): void {
    const remote = hints.tools.filter((tool) => tool.fetchManifest !== undefined);
    const likely = remote.length > WAKE.mostTools ? rankTools({ ...hints, tools: remote }) : remote;
    for (const tool of likely.slice(0, WAKE.mostTools)) {
      const { name } = tool.manifest;
      if (Date.now() - (this.#wokenAt.get(name) ?? 0) < WAKE.everyMs) continue;
      this.#wokenAt.set(name, Date.now());
      tool
        .fetchManifest?.(AbortSignal.timeout(WAKE.timeoutMs))
        .then((manifest) => this.#takeUp(tool, manifest, log))
        .catch((error: unknown) => log.warn('A tool was not woken', { tool: name, error }));
    }
  }

  /** A tool gets the bytes of its call's files, and so needs no way to anyone else's. */
  async #addFiles(request: ToolRequest, log: Log): Promise<ToolRequest | undefined> {
    const { args, context } = request;
    if (!context?.files) return request;
    try {
      const files: GivenFiles = {};
      for (const [label, { key = '', ...file }] of Object.entries(context.files))
        files[label] = { ...file, base64: (await this.#readFile?.(key))?.toString('base64') };
      return { args, context: { ...context, files } };
    } catch (error) {
      return void log.error('A file could not be read, so its tool is not called', { error });
    }
  }

  #takeUp({ manifest: { name } }: Tool, shown: ToolManifest | undefined, log: Log): void {
    if (!shown || shown.digest === this.find(name)?.manifest.digest) return;
    try {
      this.#tools = this.#built.map((built, index) =>
        built.manifest.name === name
          ? { ...built, manifest: confine(shown, built.manifest) }
          : (this.#tools[index] ?? built),
      );
    } catch (error) {
      log.error("A tool's manifest cannot be used", { tool: name, error });
    }
  }
}

/** A tool may change what it says of itself, but gets no more data than the agent was built to give. */
function confine(fetched: ToolManifest, built: ToolManifest): ToolManifest {
  const { name, description, parameters, roles, readOnly, timeoutSeconds } = fetched;
  const wellFormed =
    typeof description === 'string' &&
    parameters.type === 'object' &&
    Array.isArray(roles) &&
    typeof readOnly === 'boolean' &&
    timeoutSeconds > 0 &&
    timeoutSeconds <= LONGEST_TIMEOUT_SECONDS;
  if (name !== built.name || !wellFormed)
    throw new Error(`It is not the manifest of ${built.name}.`);
  return {
    ...fetched,
    remember: pick(built.remember, Object.keys(fetched.remember)),
    after: built.after.filter((earlier) => fetched.after.includes(earlier)),
    takesFiles: built.takesFiles && fetched.takesFiles,
    sensitive: built.sensitive.filter((kind) => fetched.sensitive.includes(kind)),
  };
}
