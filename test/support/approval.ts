import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { callTool } from 'surehand/testing';

/** Gets a call's summary. `approve` sends that same call as the agent would, and `repeat` sends it again. */
export async function ask(tool, args, options = {}) {
  const context = { idempotencyKey: randomUUID(), ...options };
  const question = await callTool(tool, args, context);
  expect(question).toMatchObject({ status: 'NeedsConfirmation' });
  const { summary, terms } = question;
  const approved = { ...context, manifest: tool.manifest.digest, approvedSummary: summary, terms };
  return {
    summary,
    approve: () => callTool(tool, args, approved),
    repeat: () => callTool(tool, args, { ...approved, repeated: true }),
  };
}
