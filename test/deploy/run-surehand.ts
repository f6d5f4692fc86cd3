import { execFile } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import {
  agentFile,
  agentWithWebhooks,
  createProject,
  toolFile,
  webhookFile,
} from '../build/fixture-project.js';
import { cliArguments } from '../support/stack.js';

const checkout = resolve(import.meta.dirname, '../..');

export const place = ['--project', 'demo-shop', '--region', 'us-central1'];
export const account = (name) => `serviceAccount:sh-fn-${name}@demo-shop.iam.gserviceaccount.com`;

export function run(command, args, { input = '', env = {}, cwd = checkout } = {}) {
  return new Promise((done) => {
    const options = { cwd, env: { ...process.env, ...env } };
    execFile(command, args, options, (error, stdout, stderr) =>
      done({ code: error?.code ?? 0, stdout, stderr }),
    )
      .stdin.on('error', () => {})
      .end(input);
  });
}

export const surehand = (cwd, args, options = {}) =>
  run(process.execPath, [...cliArguments, ...args], { cwd, ...options });

/** The dry run's commands, as the arguments that a real shell reads from its lines. */
export async function plan(root, args = place) {
  const { code, stdout, stderr } = await surehand(root, ['deploy', '--dry-run', ...args]);
  if (code !== 0) throw new Error(stderr);
  const script = `gcloud() { printf '%s\\037' "$@"; printf '\\036'; }\n${stdout}`;
  const read = await run('sh', [], { input: script, cwd: root });
  return read.stdout
    .split('\x1e')
    .slice(0, -1)
    .map((command) => command.split('\x1f').slice(0, -1));
}

/** A copy, so that its build disturbs no other test's. */
export function copyReferenceApp() {
  const root = createProject({ 'package.json': '{ "type": "module" }' });
  cpSync(join(checkout, 'functions'), join(root, 'functions'), { recursive: true });
  symlinkSync(join(checkout, 'node_modules'), join(root, 'node_modules'));
  return root;
}

export const cloudTool = (name, cloud, more = '') =>
  toolFile(name, undefined, `cloud: ${JSON.stringify(cloud)}, ${more}`);

export const endUserAgent = (tools) =>
  agentFile(tools)
    .replace('{ defineAgent }', '{ defineAgent, firebaseAuth }')
    .replace('tools: [', 'authenticate: firebaseAuth(), tools: [');

export const webhookFiles = {
  'functions/agent.ts': agentWithWebhooks(
    ['stock'],
    ['bank', 'sms'],
    `trustedAccounts: ['crm@example.com'],`,
  ),
  'functions/stock.ts': toolFile('stock'),
  'functions/bank.ts': webhookFile('bank', `cloud: { secrets: ['BANK_SECRET'] }`),
  'functions/sms.ts': webhookFile('sms', `trusted: true, cloud: { secretFlags: ['SMS_KEY'] }`),
};

export const ODD_VALUE = `a,b=c "d" it's $HOME \`id\` ;1~ é`;

export function createEverySetting() {
  return createProject({
    'functions/agent.ts': endUserAgent(['orders', 'stock']),
    'functions/orders.ts': cloudTool(
      'orders',
      {
        memory: '1Gi',
        timeoutSeconds: 90,
        concurrency: 8,
        minInstances: 1,
        maxInstances: 3,
        variables: { ODD: ODD_VALUE },
        secrets: ['PGPASSWORD'],
        optionalSecrets: ['TRACE_KEY'],
        firestore: 'write',
        roles: ['roles/pubsub.publisher'],
        cloudSql: 'demo-shop:us-central1:shop',
        vpc: { network: 'default', subnet: 'inner', egress: 'all-traffic' },
        callers: ['group:staff@example.com'],
        sweepSchedule: '*/10 * * * *',
        packages: [],
        flags: ['--cpu=2'],
      },
      'sweep: async () => ({})',
    ),
    'functions/stock.ts': cloudTool('stock', { firestore: 'read', vpc: { connector: 'link' } }),
  });
}
