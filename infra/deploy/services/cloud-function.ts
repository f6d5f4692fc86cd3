import type { CloudSettings } from '../../../shared/tool/definition/cloud-settings.js';
import type { FunctionKind } from '../../project/project.js';

/** A function as it is to be deployed: its definition's `cloud`, with all that follows from it. */
export interface CloudFunction extends CloudSettings {
  name: string;
  kind: FunctionKind;
  /** It adds tasks to the queue. */
  queue?: boolean;
  /** It keeps users' files in the bucket. */
  takesFiles?: boolean;
  source: string;
  sourceDigest: string;
  /** Changes when a tool's rules need more from the agent than its last build gives. */
  rulesDigest: string;
  isPublic: boolean;
  variables: Record<string, string>;
  secrets: string[];
  roles: string[];
  callers: string[];
  databases: { id: string; access: 'read' | 'write' }[];
}
