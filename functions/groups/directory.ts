import { defineCollection, type Filter, type StoredDocument, type Write } from 'surehand/store';

export interface GroupDetails {
  name: string;
  description: string;
  groupTypeId: string;
  createdAt: Date;
  /** The ids of the users who may see a private group. `null` lets everyone see it. */
  visibleTo: string[] | null;
}

export interface Group extends GroupDetails {
  sortName: string;
  /** Every search that finds this group, for every audience that may see it. */
  searches: string[];
}

export const groupTypes = defineCollection<{ name: string }>({
  name: 'groupTypes',
  formatVersion: 1,
});

export const groups = defineCollection<Group>({
  name: 'groups',
  formatVersion: 1,
  indexes: [
    { contains: 'searches', orderBy: 'sortName' },
    { equals: ['groupTypeId'], contains: 'searches', orderBy: 'sortName' },
  ],
  unindexed: ['description'],
});

export const memberships = defineCollection<{ groupId: string; userId: string }>({
  name: 'memberships',
  formatVersion: 1,
});

// A longer search matches on this much of itself.
const LONGEST_SEARCH = 60;

/** Firestore has no text search, so a group stores the searches that should find it. */
export function indexGroup(details: GroupDetails): Group {
  const words = toWords(details.name);
  const tails = words.map((_, index) => [...words.slice(index).join(' ')].slice(0, LONGEST_SEARCH));
  const starts = tails.flatMap((tail) => tail.map((_, end) => tail.slice(0, end + 1).join('')));
  const searches = (details.visibleTo ?? [null]).flatMap((userId) =>
    [...new Set(['', ...starts])].map((start) => toSearch(userId, start)),
  );
  return { ...details, sortName: words.join(' '), searches };
}

export function saveGroup(id: string, details: GroupDetails): Write {
  return groups.set(id, indexGroup(details));
}

/** Matches the groups that this user may see, whose name has `name` from the start of a word on. */
export function searchFilters(search: {
  userId: string;
  name?: string;
  groupTypeId?: string;
}): Filter<keyof Group>[] {
  const { userId, name = '', groupTypeId } = search;
  const start = [...(toWords(name).join(' ') || name.trim())].slice(0, LONGEST_SEARCH).join('');
  const filters: Filter<keyof Group>[] = [
    ['searches', 'array-contains-any', [toSearch(null, start), toSearch(userId, start)]],
  ];
  return groupTypeId ? [...filters, ['groupTypeId', '==', groupTypeId]] : filters;
}

/** Gives nothing for a group that this user may not see. */
export async function loadGroup(
  id: string,
  userId: string,
): Promise<StoredDocument<Group> | undefined> {
  const group = await groups.get(id);
  const visibleTo = group?.data.visibleTo;
  return visibleTo === null || visibleTo?.includes(userId) ? group : undefined;
}

function toSearch(userId: string | null, start: string): string {
  return JSON.stringify([userId, start]);
}

/** Without case, accents or punctuation. */
function toWords(text: string): string[] {
  const plain = text
    .normalize('NFKD')
    .toUpperCase()
    .replace(/[\p{M}'’]/gu, '');
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}
