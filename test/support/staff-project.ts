import { agentFile, createProject, toolImports } from '../build/fixture-project.js';

/** An app whose `voucher` needs staff, whose `person` hands over, and whose `stamp` just runs. */
export function createStaffProject(files = {}, options = '') {
  const tool = (name, rest) => `${toolImports}export default defineTool({
    name: '${name}', description: 'Gives a ${name}.', parameters: z.object({}), ${rest} });`;
  return createProject({
    'functions/agent.ts': agentFile(['voucher', 'person', 'stamp', 'hush']).replace(
      'tools:',
      `audit: { roles: ['staff'] }, ${options} tools:`,
    ),
    'functions/voucher.ts': tool(
      'voucher',
      `confirm: () => ({ summary: 'Send a <b>voucher</b> for 80.00?', approvers: ['staff'] }),
      run: () => success({}, { receipt: 'The voucher is sent.' })`,
    ),
    'functions/hush.ts': tool(
      'hush',
      `confirm: () => ({ summary: 'Hush?', approvers: ['staff'] }),
      run: () => success({}, { quiet: true })`,
    ),
    'functions/person.ts': tool(
      'person',
      `run: () => success({}, { handOver: { roles: ['staff'], note: 'They are <i>upset</i>.' } })`,
    ),
    'functions/stamp.ts': tool('stamp', 'run: () => success({})'),
    ...files,
  });
}
