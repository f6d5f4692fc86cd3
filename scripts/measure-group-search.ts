// Counts the documents that a search reads in a directory of 100,000 groups.
import { groupTypes, saveGroup } from '../functions/groups/directory.js';
import listGroups from '../functions/groups/list-groups.js';
import { rootLog } from '../shared/http/log.js';
import { readTrace } from '../shared/http/trace.js';
import { createEmbeddedStore } from '../shared/store/embedded-store.js';
import { provideLocalStore } from '../shared/store/local-store.js';

const GROUPS = 100_000;
const WORDS = ['Oak', 'Elm', 'Ash', 'Fir', 'Yew'];

const store = createEmbeddedStore(':memory:');
await store.commit([groupTypes.set('small', { name: 'Small Groups' })]);
for (let start = 0; start < GROUPS; start += 500) {
  const writes = Array.from({ length: 500 }, (_, offset) => start + offset).map((number) =>
    saveGroup(`g${number}`, {
      name: `${WORDS[number % WORDS.length]} ${number}`,
      description: '',
      groupTypeId: 'small',
      createdAt: new Date(),
      visibleTo: number % 2 === 0 ? null : ['other'],
    }),
  );
  await store.commit(writes);
}

let read = 0;
function count<Documents extends unknown[]>(documents: Documents): Documents {
  read += documents.length;
  return documents;
}
provideLocalStore(() => ({
  commit: (writes) => store.commit(writes),
  getMany: (refs) => store.getMany(refs).then(count),
  query: (collection, query) => store.query(collection, query).then(count),
}));

for (const name of ['', 'oak', '4242', 'elm 99']) {
  read = 0;
  const scope = { signal: AbortSignal.timeout(30_000), log: rootLog, trace: readTrace({}) };
  const { status } = await listGroups.call({ args: { name }, context: { userId: 'demo' } }, scope);
  console.log(`${JSON.stringify(name)}: ${status}, ${read} documents read`);
}
