import {
  findFirestoreEmulator,
  startFirestoreEmulator,
} from '../../infra/dev/store/firestore-emulator.js';

/** The Firestore emulator that `environment` names, else a new one, else why there is none. */
export async function openEmulator(environment) {
  const { SUREHAND_TEST_STORE, FIRESTORE_EMULATOR_HOST } = environment;
  if (SUREHAND_TEST_STORE === 'embedded') return { missing: 'SUREHAND_TEST_STORE=embedded' };
  if (FIRESTORE_EMULATOR_HOST) return { host: FIRESTORE_EMULATOR_HOST };
  const jar = findFirestoreEmulator();
  if (!jar) return { missing: "Google's Firestore emulator or Java is not installed" };
  return startFirestoreEmulator({ jar, projectId: 'demo-surehand' });
}
