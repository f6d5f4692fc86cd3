import { commit, ConflictError, defineCollection } from 'surehand/store';
import { sampleGroups } from './groups/sample-groups.js';
import { sampleAccounts } from './payments/sample-accounts.js';

const seeds = defineCollection<{ loadedAt: Date }>({ name: 'seeds', formatVersion: 1 });

/** Loads the sample data, once: a second run leaves whatever has changed since. */
export default async function seed(): Promise<void> {
  if (await seeds.get('samples')) return;
  try {
    const marker = seeds.create('samples', { loadedAt: new Date() });
    await commit([marker, ...sampleAccounts(), ...sampleGroups()]);
  } catch (error) {
    if (!(error instanceof ConflictError && (await seeds.get('samples')))) throw error;
  }
}
