// Counts the documents that a search reads in a directory of 100,000 groups.
import { callTool, useTestStore } from 'surehand/testing';
import { groupTypes, saveGroup } from '../functions/groups/directory.js';
import listGroups from '../functions/groups/list-groups.js';

const GROUPS = 100_000;
const WORDS = ['Oak', 'Elm', 'Ash', 'Fir', 'Yew'];

const store = useTestStore();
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
useTestStore({
  commit: (writes) => store.commit(writes),
  getMany: (refs) => store.getMany(refs).then(count),
  query: (collection, query) => store.query(collection, query).then(count),
});

for (const name of ['', 'oak', '4242', 'elm 99']) {
  read = 0;
  const { status } = await callTool(listGroups, { name });
  console.log(`${JSON.stringify(name)}: ${status}, ${read} documents read`);
}
