import { defineCollection, type Write } from 'surehand/store';

/** By their email address in lower case, of which each has one. No tool writes here. */
export const members = defineCollection<{ userId: string }>({ name: 'members', formatVersion: 1 });

export function sampleMembers(): Write[] {
  return ['demo', 'other'].map((userId) => members.set(`${userId}@example.com`, { userId }));
}
