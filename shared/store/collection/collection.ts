import { declareCollection, type Index } from '../collection-definition.js';
import { openStore } from '../open-store.js';
import type { DocumentData, DocumentRef, Query, Store, StoredDocument, Write } from '../store.js';
import { checkName, isValidName } from '../validation/check-name.js';
import { checkIndexes } from './check-indexes.js';
import { migrate, type Format } from './migrate.js';

type Field<Data> = keyof Data & string;

/** An id, or a document as it was read, which makes the write conditional on its revision. */
type Target<Data> = string | { id: string; revision: string; data?: Data };

export interface CollectionOptions<Data> extends Format {
  indexes?: Index<Field<Data>>[];
  /** Fields that are never queried, such as long text, or only through one of `indexes`. */
  unindexed?: Field<Data>[];
  /** A `Date` field. Firestore deletes the document some time after it; reads do not hide it. */
  expiresBy?: Field<Data>;
}

/** Reads run at once. `create`, `set`, `update` and `delete` only build writes for `commit`. */
export interface Collection<Data extends object> {
  name: string;
  /** @internal Where it reads from, and so where its writes belong. */
  store: Store;
  get(id: string): Promise<StoredDocument<Data> | undefined>;
  getMany(ids: string[]): Promise<(StoredDocument<Data> | undefined)[]>;
  query(query: Query<Field<Data>>): Promise<StoredDocument<Data>[]>;
  create(id: string, data: Data): Write;
  set(target: Target<Data>, data: Data): Write;
  update(target: Target<Data>, changes: Partial<Data>): Write;
  delete(target: Target<Data>): Write;
  /** For `Store.getMany` across collections. Pass what that gives to `open`. */
  ref(id: string): DocumentRef;
  open(document: StoredDocument | undefined): StoredDocument<Data> | undefined;
  in(store: Store): Collection<Data>;
}

/** Marks the revision of a document that is still stored in an older format. */
const migratedMark = 'migrated:';

/**
 * Declares a typed, versioned collection of documents.
 *
 * @example const notes = defineCollection<{ text: string }>({ name: 'notes', formatVersion: 1 });
 */
export function defineCollection<Data extends object>(
  options: CollectionOptions<Data>,
): Collection<Data> {
  const { name, formatVersion, indexes = [], unindexed = [], expiresBy } = options;
  checkName('collection name', name);
  if (!Number.isInteger(formatVersion) || formatVersion < 1) {
    throw new Error(`The formatVersion of "${name}" must be a whole number, 1 or more.`);
  }
  const definition = { name, indexes, unindexed, expiresBy };
  declareCollection(definition);

  const ref = (id: string): DocumentRef => ({ collection: name, id });

  function read({ id, revision, data }: StoredDocument): StoredDocument<Data> {
    return {
      id,
      revision: data.formatVersion === formatVersion ? revision : migratedMark + revision,
      data: migrate(options, id, data) as Data,
    };
  }

  function toFields(data: object): DocumentData {
    if ('formatVersion' in data) {
      throw new Error(`"${name}" writes the field "formatVersion" itself. Leave it out.`);
    }
    return Object.fromEntries(Object.entries(data).filter(([, value]) => value !== undefined));
  }

  const stamp = (data: object): DocumentData => ({ ...toFields(data), formatVersion });

  function locate(target: Target<Data>): DocumentRef & { ifRevision?: string } {
    if (typeof target === 'string') return ref(target);
    return { ...ref(target.id), ifRevision: target.revision.replace(migratedMark, '') };
  }

  function update(target: Target<Data>, changes: Partial<Data>): Write {
    const isId = typeof target === 'string';
    const mayBeOld = isId
      ? Object.keys(options.migrations ?? {}).length > 0
      : target.revision.startsWith(migratedMark);
    if (!mayBeOld) return { ...locate(target), operation: 'update', data: toFields(changes) };
    if (isId || !target.data) {
      throw new Error(
        `${name}/${locate(target).id} may be stored in an older format. ` +
          'Read it, and pass the whole document to update.',
      );
    }
    const data = stamp({ ...target.data, ...toFields(changes) });
    return { ...locate(target), operation: 'set', data };
  }

  function bind(store: Store): Collection<Data> {
    async function getMany(ids: string[]): Promise<(StoredDocument<Data> | undefined)[]> {
      const validIds = ids.filter(isValidName);
      const documents = await store.getMany(validIds.map(ref));
      const byId = new Map(validIds.map((id, position) => [id, documents[position]]));
      return ids.map((id) => byId.get(id)).map((document) => document && read(document));
    }

    return {
      name,
      store,
      get: async (id) => (await getMany([id]))[0],
      getMany,
      async query(query) {
        checkIndexes(definition, query);
        return (await store.query(name, query)).map(read);
      },
      create: (id, data) => ({ ...ref(id), operation: 'create', data: stamp(data) }),
      set: (target, data) => ({ ...locate(target), operation: 'set', data: stamp(data) }),
      update,
      delete: (target) => ({ ...locate(target), operation: 'delete' }),
      ref,
      open: (document) => document && read(document),
      in: bind,
    };
  }

  return bind(openStore());
}
