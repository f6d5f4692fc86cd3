import type { Firestore, Settings } from '@google-cloud/firestore';

export interface FirestoreStoreOptions {
  /** By default, the project of the environment. */
  projectId?: string;
  databaseId?: string;
  /** `host:port`. Google's client lets `FIRESTORE_EMULATOR_HOST` override it. */
  emulatorHost?: string;
}

export type FirestoreLibrary = typeof import('@google-cloud/firestore');

export interface FirestoreClient {
  library: FirestoreLibrary;
  firestore: Firestore;
}

/** Loads Google's client, which is slow enough that a function should not do so before it must. */
export async function createFirestoreClient(
  options: FirestoreStoreOptions,
): Promise<FirestoreClient> {
  const { projectId, databaseId, emulatorHost = process.env.FIRESTORE_EMULATOR_HOST } = options;
  // The package is CommonJS, and only its default export is whole once bundled.
  const library = (await import('@google-cloud/firestore')).default;
  const firestore = new library.Firestore({
    preferRest: true,
    ...(projectId && { projectId }),
    ...(databaseId && { databaseId }),
    ...(emulatorHost && (await createEmulatorSettings(emulatorHost, projectId))),
  });
  return { library, firestore };
}

/** With both a token and a project, the client never looks for credentials or a metadata server. */
async function createEmulatorSettings(host: string, projectId?: string): Promise<Settings> {
  const { OAuth2Client } = await import('google-auth-library');
  const authClient = new OAuth2Client();
  authClient.setCredentials({ access_token: 'owner' });
  const { GOOGLE_CLOUD_PROJECT, GCLOUD_PROJECT } = process.env;
  return {
    host,
    ssl: false,
    authClient,
    projectId: projectId || GOOGLE_CLOUD_PROJECT || GCLOUD_PROJECT || 'demo-surehand',
  };
}
