// Bundled into `dist/firebase/`, and run by Firebase's functions emulator.
import type { Handler } from '../../../shared/http/create-handler.js';
import { toolUrlVariable } from '../../../shared/toolbox/tool-url.js';
import { webhookUrlVariable } from '../../../shared/webhook/webhook-url.js';
import { loadEnvironment } from '../../project/load-environment.js';
import type { FunctionKind } from '../../project/project.js';
import { chooseLocalModel } from '../../stand-in/choose-model.js';

export interface HostedFunction {
  name: string;
  kind: FunctionKind;
  /** Its name in the emulator. */
  id: string;
  variables?: Record<string, string>;
}

export interface Codebase {
  region: string;
  timeoutSeconds: number;
  functions: HostedFunction[];
}

/** A handler that loads the function's own bundle on its first request. */
export function hostFunction(hosted: HostedFunction, codebase: Codebase, root: string): Handler {
  if (!process.env.FUNCTIONS_EMULATOR) {
    throw new Error(
      'dist/firebase is for the emulator only. Deploy functions with "surehand deploy", and rules with "firebase deploy --only firestore:rules".',
    );
  }
  let loading: Promise<Handler> | undefined;
  const handler: Handler = async (request, response) => {
    loading ??= load(hosted, codebase, root);
    const loaded = await loading;
    await loaded(request, response);
  };
  // Where the package firebase-functions is not installed, Firebase reads this, not functions.yaml.
  const { region, timeoutSeconds } = codebase;
  return Object.assign(handler, {
    __trigger: {
      platform: 'gcfv2',
      regions: [region],
      timeout: `${timeoutSeconds}s`,
      httpsTrigger: {},
    },
  });
}

async function load(hosted: HostedFunction, codebase: Codebase, root: string): Promise<Handler> {
  const { env } = process;
  Object.assign(env, { ...hosted.variables, ...loadEnvironment(root, env) });
  env.GOOGLE_CLOUD_PROJECT ||= env.GCLOUD_PROJECT;
  if (!env.FIRESTORE_EMULATOR_HOST) {
    throw new Error('Start the Firestore emulator too, or these functions would reach live data.');
  }
  if (hosted.kind !== 'tool' || codebase.functions.some(({ kind }) => kind === 'webhook')) {
    const base = `${await findFunctionsEmulator()}/${env.GCLOUD_PROJECT}/${codebase.region}`;
    for (const { name, kind, id } of codebase.functions) {
      if (kind === 'tool') env[toolUrlVariable(name)] = `${base}/${id}`;
      if (kind === 'webhook') env[webhookUrlVariable(name)] ||= `${base}/${id}`;
      if (kind === 'agent') env.SUREHAND_AGENT_URL = `${base}/${id}`;
    }
  }
  if (hosted.kind === 'agent') {
    // Else a SUREHAND_BUCKET in .env would reach live files.
    env.SUREHAND_FILES_FOLDER ||= '.surehand/files';
    const model = await chooseLocalModel(env);
    for (const [name, value] of Object.entries(model.environment)) if (value) env[name] = value;
    console.log(`Model: ${model.description}`);
  }
  const bundle = new URL(`../functions/${hosted.name}/index.js`, import.meta.url);
  // The emulator starts every function in dist/firebase, where no path from the project's folder holds.
  process.chdir(root);
  return ((await import(bundle.href)) as { handler: Handler }).handler;
}

/** Asks the hub, because the port may have changed since the build. */
async function findFunctionsEmulator(): Promise<string> {
  const response = await fetch(`http://${process.env.FIREBASE_EMULATOR_HUB}/emulators`);
  const { functions } = (await response.json()) as { functions: { host: string; port: number } };
  const { host, port } = functions;
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}
