import { join } from 'node:path';
import { LOCAL_PROJECT_ID } from '../../infra/dev/store/choose-store.js';
import { createEmbeddedStore } from '../../shared/store/embedded/embedded-store.js';
import { createFirestoreStore } from '../../shared/store/index.js';
import { startStack } from '../support/stack.js';

type Options = Omit<Parameters<typeof startStack>[0], 'store'> & {
  modelUrl: string;
  emulatorHost?: string;
};

/** Starts a local stack on a loopback model, and opens its store too. */
export async function openStack({ modelUrl, emulatorHost, env, ...options }: Options) {
  const stack = await startStack({
    ...options,
    store: emulatorHost ? 'firestore' : 'embedded',
    env: {
      GEMINI_API_KEY: 'test',
      GOOGLE_GEMINI_BASE_URL: modelUrl,
      GOOGLE_CLOUD_PROJECT: LOCAL_PROJECT_ID,
      FIRESTORE_EMULATOR_HOST: emulatorHost ?? '',
      ...env,
    },
  });
  const store = emulatorHost
    ? createFirestoreStore({ projectId: LOCAL_PROJECT_ID, emulatorHost })
    : createEmbeddedStore(join(stack.data, 'embedded.db'));
  return { stack, store };
}
