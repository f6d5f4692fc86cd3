import { commit, defineCollection } from 'surehand/store';

const charges = defineCollection<{ minor: number }>({ name: 'sandboxCharges', formatVersion: 1 });

/** Records a charge, and says whether the card was accepted. No money moves. */
export async function chargeCard(key: string, number: string, minor: number): Promise<boolean> {
  if (number === '4000000000000002') return false;
  await commit([charges.set(key, { minor })]);
  return true;
}
