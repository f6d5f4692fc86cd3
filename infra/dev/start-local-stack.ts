import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { loadEnvironment } from '../project/load-environment.js';
import { findAgentFile } from '../project/project.js';
import { chooseLocalModel } from '../stand-in/choose-model.js';
import { createLocalIdTokens } from './local-id-tokens.js';
import { playgroundRoutes } from './playground/playground-routes.js';
import { trialRoute } from './playground/trial.js';
import { createLauncher } from './processes/create-launcher.js';
import { createForward } from './processes/forward.js';
import { openFunctionLog } from './processes/function-log.js';
import { FunctionPool } from './processes/function-pool.js';
import { createLocalQueue } from './queue/local-queue.js';
import { runSeed } from './run-seed.js';
import { openStackServer } from './server/stack-server.js';
import { deriveTokenPrefix } from './server/token-route.js';
import { stackRoutes } from './stack-routes.js';
import { chooseStore, LOCAL_PROJECT_ID, type StoreKind } from './store/choose-store.js';
import { loadLocalSecrets, lockDataFolder } from './store/data-folder.js';
import { LiveBuild } from './watch/live-build.js';

export interface LocalStackOptions {
  root: string;
  data: string;
  port: number;
  store?: StoreKind;
  environment: NodeJS.ProcessEnv;
  print: (text: string) => void;
  /** Gives up a start that is under way. */
  signal?: AbortSignal;
}

export interface LocalStack {
  url: string;
  store: string;
  model: string;
  tools: string[];
  webhooks: string[];
  logFile: string;
  stop(): Promise<void>;
}

type Cleanup = () => unknown;

const WATCH_INTERVAL_MS = 500;

export async function startLocalStack(options: LocalStackOptions): Promise<LocalStack> {
  const cleanups: Cleanup[] = [];
  async function stop(): Promise<void> {
    try {
      await cleanups.pop()?.();
    } finally {
      if (cleanups.length > 0) await stop();
    }
  }
  try {
    return { ...(await startParts(options, (cleanup) => cleanups.push(cleanup))), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Parts stop in the reverse of the order in which they are deferred. */
async function startParts(
  options: LocalStackOptions,
  defer: (cleanup: Cleanup) => void,
): Promise<Omit<LocalStack, 'stop'>> {
  const { print, signal } = options;
  const root = await realpath(options.root);
  findAgentFile(root);
  const settings = loadEnvironment(root, options.environment);
  const server = await openStackServer(options.port);
  defer(() => server.close());
  defer(lockDataFolder(options.data));
  const data = await realpath(options.data);
  const secrets = loadLocalSecrets(data, settings);
  const model = await chooseLocalModel(settings);
  defer(() => model.close());
  const logFile = join(data, 'functions.log');
  const log = openFunctionLog(logFile, root, print);
  defer(() => log.close());

  const store = await chooseStore({ store: options.store, data, environment: settings, print });
  defer(() => store.stop());
  signal?.throwIfAborted();
  const common = {
    GOOGLE_CLOUD_PROJECT: LOCAL_PROJECT_ID,
    METADATA_SERVER_DETECTION: 'none',
    ...settings,
    ...secrets,
    ...store.environment,
    SUREHAND_FILES_FOLDER: join(data, 'files'),
    // Set in Cloud Shell and the like, where it would make a function believe it is deployed.
    K_SERVICE: undefined,
  };

  print('Building…');
  const buildDirectory = join(data, 'build');
  const build = new LiveBuild({ root, buildDirectory, environment: common, print });
  await build.start();
  signal?.throwIfAborted();
  const launch = await createLauncher({ root, buildDirectory, store, log });
  await runSeed({ root, buildDirectory, environment: common, launch, signal });

  const { url } = server;
  const tokens = createLocalIdTokens(url);
  const isDeclared = (): boolean => build.project?.agent.usesQueue ?? false;
  const queue = createLocalQueue({ url, data, tokens, isDeclared, print });
  const tokenPrefix = deriveTokenPrefix(secrets.SUREHAND_KEY_SECRET);
  const environment = {
    url,
    common,
    model: model.environment,
    queue: queue.environment,
    tokens,
    tokenPrefix,
  };
  const pool = new FunctionPool({ build, launch, environment, print });
  defer(() => pool.stop());
  defer(() => queue.stop());
  // Requests check for edits too. This is so that a mistake shows without one.
  const watcher = setInterval(() => void pool.list(), WATCH_INTERVAL_MS);
  defer(() => clearInterval(watcher));
  const forward = createForward(pool, store, log);
  server.serve([
    ...playgroundRoutes({ root, build, log, store: store.kind, model: model.description }),
    trialRoute({ pool, build, forward, defer }),
    ...stackRoutes({ pool, build, forward, store, model: model.description, tokenPrefix }),
    ...queue.routes,
  ]);
  queue.startSweeping();

  return {
    url,
    store: store.description,
    model: model.description,
    tools: build.project?.tools.map(({ manifest }) => manifest.name) ?? [],
    webhooks: build.namesOf('webhook'),
    logFile,
  };
}
