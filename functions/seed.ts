import { commit, ConflictError, defineCollection, type Write } from 'surehand/store';
import { sampleGroups } from './groups/sample-groups.js';
import { sampleMembers } from './guests/members.js';
import { sampleAccounts } from './payments/sample-accounts.js';

const seeds = defineCollection<{ loadedAt: Date }>({ name: 'seeds', formatVersion: 1 });

/** Loads the sample data, once: a second run leaves whatever has changed since. */
export default async function seed(): Promise<void> {
  await loadOnce('samples', [...sampleAccounts(), ...sampleGroups()]);
  await loadOnce('members', sampleMembers());
}

async function loadOnce(name: string, writes: Write[]): Promise<void> {
  if (await seeds.get(name)) return;
  try {
    await commit([seeds.create(name, { loadedAt: new Date() }), ...writes]);
  } catch (error) {
    if (!(error instanceof ConflictError && (await seeds.get(name)))) throw error;
  }
}
