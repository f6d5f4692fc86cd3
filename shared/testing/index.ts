export type { ToolResponse } from '../tool/protocol/protocol.js';
export { callTool, type CallOptions } from './call-tool.js';
export type { News, StaffMember } from './play-staff.js';
export type { SloppyForm } from './sloppy-forms.js';
export {
  startTestAgent,
  type ScriptedStep,
  type TestAgent,
  type TestStaff,
} from './start-test-agent.js';
export { tryFaults, type FaultOptions, type FaultRun } from './try-faults.js';
export { trySloppyForms } from './try-sloppy-forms.js';
export { useTestStore } from './use-test-store.js';
