import type { Store, StoredDocument } from '../../shared/store/store.js';

const PAGE = 500;

export async function readAll<Data extends object>(
  store: Store,
  { name }: { name: string; get(id: string): Promise<StoredDocument<Data> | undefined> },
) {
  const documents: StoredDocument[] = [];
  for (;;) {
    const last = documents.at(-1);
    const page = await store.query(name, { after: last && { id: last.id }, limit: PAGE });
    documents.push(...page);
    if (page.length < PAGE) return documents as StoredDocument<Data>[];
  }
}
