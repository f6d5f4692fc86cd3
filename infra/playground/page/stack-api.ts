// What the stack tells the page. Types only, so that both sides can share them.
import type { ToolManifest } from '../../../shared/tool/protocol/manifest.js';

/** An exception that a function logged. */
export interface Fault {
  functionName: string;
  message: string;
  stack: string;
  /** The caller got this in the exception's place. */
  reference?: string;
  /** Nothing caught it, so it ended the function's process. */
  isCrash: boolean;
  time: string;
}

/** `GET /playground/health`, which the page asks for every second. */
export interface Health {
  /** Changes with each good build. */
  buildId: string;
  /** Why the files as they are now do not build. */
  buildError?: string;
  /** The latest, oldest first. */
  faults: Fault[];
}

/** `GET /playground/project` */
export interface ProjectView {
  model: string;
  store: string;
  tools: ToolManifest[];
  suggestions: string[];
}
