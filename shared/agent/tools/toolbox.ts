import type { Log } from '../../http/log.js';
import type { ToolManifest } from '../../tool/manifest.js';
import { pick } from '../../tool/pick.js';
import type { Tool } from '../../tool/tool.js';

const REFRESH_EVERY_MS = 60_000;
const REFRESH_TIMEOUT_MS = 20_000;
const LONGEST_TIMEOUT_SECONDS = 3600;

/** An agent's tools, with the newest manifests that it has seen. */
export class Toolbox {
  readonly #built: Tool[];
  readonly #current: Tool[];
  #refreshedAt = -Infinity;

  constructor(tools: Tool[]) {
    this.#built = tools;
    this.#current = [...tools];
  }

  /** A turn keeps this, whatever is refreshed meanwhile. */
  snapshot(): Tool[] {
    return [...this.#current];
  }

  /** Runs in the background. It lets one tool be redeployed alone, and wakes those that are cold. */
  refreshIfStale(log: Log): void {
    if (Date.now() - this.#refreshedAt < REFRESH_EVERY_MS) return;
    this.#refreshedAt = Date.now();
    for (const [index, tool] of this.#built.entries()) {
      tool
        .fetchManifest?.(AbortSignal.timeout(REFRESH_TIMEOUT_MS))
        .then((fetched) => {
          this.#current[index] = { ...tool, manifest: confine(fetched, tool.manifest) };
        })
        .catch((error: unknown) => {
          log.warn('A manifest was not refreshed', { tool: tool.manifest.name, error });
        });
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
    sensitive: built.sensitive.filter((kind) => fetched.sensitive.includes(kind)),
  };
}
