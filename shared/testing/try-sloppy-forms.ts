import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { repairArgs, type RepairResult } from '../coerce/repair-args.js';
import type { Tool } from '../tool/definition/tool.js';
import { withSecrets } from '../tool/fields/sensitive-field.js';
import type { ToolResponse } from '../tool/protocol/protocol.js';
import { callTool, type CallOptions } from './call-tool.js';
import { listSloppyForms, type SloppyForm } from './sloppy-forms.js';

/**
 * Sends a tool every sloppy form of a valid input, and throws unless its handler gets the same
 * arguments each time. The calls share one idempotency key.
 * @example const tried = await trySloppyForms(trackOrder, { orderId: 'A-17' });
 */
export async function trySloppyForms(
  tool: Tool,
  validArgs: Record<string, unknown>,
  options: CallOptions = {},
): Promise<(SloppyForm & { response: ToolResponse })[]> {
  const { parameters, manifest } = tool;
  if (!parameters) throw new Error(`${manifest.name} is not in this process.`);
  const secrets = { byPlaceholder: options.secrets ?? {}, revealed: new Map() };
  const read = async (args: unknown): Promise<RepairResult> =>
    withSecrets(secrets, parameters, () =>
      repairArgs(parameters, args, { fallbacks: options.state }),
    );
  const explain = (reading: RepairResult): string =>
    reading.ok
      ? 'it was read as another value'
      : reading.issues.map(({ message }) => message).join(' ');

  const valid = await read(validArgs);
  if (!valid.ok) throw new Error(`The input is not valid for ${manifest.name}: ${explain(valid)}`);
  const forms = listSloppyForms(manifest.parameters, validArgs);
  const faults = [];
  for (const { rule, path, args } of forms) {
    const reading = await read(args);
    if (reading.ok && isDeepStrictEqual(reading.value, valid.value)) continue;
    faults.push(`${rule} at "${path}": ${explain(reading)}`);
  }
  if (faults.length > 0)
    throw new Error(
      `${manifest.name} misreads ${faults.length} of ${forms.length} forms.\n${faults.join('\n')}`,
    );

  const context = { idempotencyKey: randomUUID(), ...options };
  const tried = [];
  for (const form of forms)
    tried.push({ ...form, response: await callTool(tool, form.args, context) });
  return tried;
}
