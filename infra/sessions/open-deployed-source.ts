import { GoogleAuth } from 'google-auth-library';
import { createFirestoreStore } from '../../shared/store/firestore/firestore-store.js';
import { databaseIds } from '../deploy/target/names.js';
import { readTarget } from '../deploy/target/read-target.js';
import { forReading, type Source } from './source.js';

const STATUS = { notFound: 5, permissionDenied: 7, unauthenticated: 16 };
const LOG_IN = 'Run: gcloud auth application-default login';

/** The deployment's conversations database, with Application Default Credentials. */
export async function openDeployedSource(
  root: string,
  flags: { project?: string; env?: string },
): Promise<Source> {
  // A database's name has no region in it, so the operator need not give one.
  const target = readTarget(root, { ...flags, region: 'any' });
  const { project } = target;
  const databaseId = databaseIds(target).conversations;
  const isEmulated = Boolean(process.env.FIRESTORE_EMULATOR_HOST);
  if (!isEmulated) await checkCredentials(project);
  const place = `the database ${databaseId} of ${project}${isEmulated ? ', in the emulator' : ''}`;
  const store = createFirestoreStore({ projectId: project, databaseId });
  return {
    store: forReading(store, (cause) => new Error(explain(cause, project, place), { cause })),
    place,
    elsewhere: "Check --project and --env, or use --local for the local stack's data.",
    close: () => Promise.resolve(),
  };
}

/** Done first, so that a failure to sign in is not mistaken for one of Firestore. */
async function checkCredentials(projectId: string): Promise<void> {
  const scopes = ['https://www.googleapis.com/auth/cloud-platform'];
  try {
    await new GoogleAuth({ projectId, scopes }).getAccessToken();
  } catch (cause) {
    const reason = (cause as Error).message.replace(/\. Browse to .*|\.$/s, '');
    const advice = process.env.GOOGLE_APPLICATION_CREDENTIALS
      ? `Correct GOOGLE_APPLICATION_CREDENTIALS, or unset it and sign in. ${LOG_IN}`
      : LOG_IN;
    throw new Error(`There are no usable credentials for Firestore (${reason}). ${advice}`, {
      cause,
    });
  }
}

function explain(error: Error, project: string, place: string): string {
  const { code, details: reason = error.message } = error as { code?: number; details?: string };
  const failed = `Cannot read ${place} (${reason.replace(/\.$/, '')}).`;
  if (code === STATUS.unauthenticated) return `${failed} ${LOG_IN}`;
  if (/quota project|serviceusage/i.test(reason))
    return `${failed} Run: gcloud auth application-default set-quota-project ${project}`;
  if (code === STATUS.notFound || /does not exist|has not been used|is disabled/.test(reason))
    return `${failed} Give the --project and --env that you deployed with.`;
  if (code === STATUS.permissionDenied)
    return `${failed} Your account needs roles/datastore.viewer. An administrator can run: gcloud projects add-iam-policy-binding ${project} --member=user:YOUR_EMAIL --role=roles/datastore.viewer`;
  return failed;
}
