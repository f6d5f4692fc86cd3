import type * as z from 'zod';
import type { Log } from '../../http/log.js';
import type { Trace } from '../../http/trace.js';
import type { ToolManifest } from '../protocol/manifest.js';
import type { ToolRequest, ToolRoute } from '../protocol/protocol.js';
import type { CloudSettings } from './cloud-settings.js';

export interface CallScope {
  signal: AbortSignal;
  log: Log;
  trace: Trace;
}

/**
 * A tool, whether its code is in this process or behind a URL. No member uses the type parameters,
 * so that any tool can stand where another does. `after` and `callTool` read them.
 */
// eslint-disable-next-line @typescript-eslint/no-unused-vars
export interface Tool<Args = unknown, Result = unknown, Name extends string = string> {
  readonly kind: 'surehand.tool';
  readonly manifest: ToolManifest;
  readonly cloud: CloudSettings;
  /** @internal Set where the manifest is built on first use, so that finding a tool builds none. */
  readonly name?: string;
  /** @internal Set in an agent's list of tools. */
  readonly toolset?: Toolset;
  /** @internal Only for a tool in this process. */
  readonly parameters?: z.core.$ZodType;
  /** @internal Rejects only when the tool's answer did not arrive. */
  answer(route: ToolRoute, request: ToolRequest, scope: CallScope): Promise<unknown>;
  /** @internal */
  sweep?(context: { log: Log }): object | Promise<object>;
  /** @internal What a tool behind a URL says of itself now. */
  fetchManifest?(signal: AbortSignal): Promise<ToolManifest>;
}

export interface Toolset {
  readonly kind: 'surehand.toolset';
  readonly name: string;
  readonly tools: readonly Tool[];
  readonly instructions?: string;
  readonly onDemand?: boolean;
  /** With all that its tools need. */
  readonly cloud: CloudSettings;
}
