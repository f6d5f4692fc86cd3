/**
 * A document's fields: JSON values and `Date`s. A property that is `undefined` is left out.
 * Firestore's limits hold on every store: 1 MiB, 20 levels, no array directly inside an array.
 */
export type DocumentData = Record<string, unknown>;

export interface DocumentRef {
  collection: string;
  id: string;
}

export interface StoredDocument<Data = DocumentData> {
  id: string;
  /** Opaque. It changes whenever the document's data does. */
  revision: string;
  data: Data;
}

export type Scalar = string | number | boolean | Date | null;

export type Filter<Field extends string = string> =
  | [field: Field, operator: '==' | '<' | '<=' | '>' | '>=' | 'array-contains', value: Scalar]
  | [field: Field, operator: 'in' | 'array-contains-any', values: Scalar[]];

export interface Query<Field extends string = string> {
  /** Top-level fields only. A range filter must be on the `orderBy` field. */
  where?: Filter<Field>[];
  /** Ties, and all documents when this is left out, are ordered by id. */
  orderBy?: Field;
  /** Needs `orderBy`. */
  descending?: boolean;
  /** The last document of the page before: its id, and its `orderBy` value. */
  after?: { id: string; value?: Scalar };
  limit: number;
}

export type Write = DocumentRef &
  (
    | { operation: 'create'; data: DocumentData }
    | { operation: 'set'; data: DocumentData; ifRevision?: string }
    /** Replaces the given top-level fields of a document that exists, and keeps its others. */
    | { operation: 'update'; data: DocumentData; ifRevision?: string }
    | { operation: 'delete'; ifRevision?: string }
  );

/** What Surehand needs of a database. */
export interface Store {
  /** One round trip and one snapshot. The answer is in the order asked. */
  getMany(refs: DocumentRef[]): Promise<(StoredDocument | undefined)[]>;
  query(collection: string, query: Query): Promise<StoredDocument[]>;
  /**
   * Applies every write or none, and gives each write's new revision (`''` for a delete). Throws
   * `ConflictError` when a condition fails. After any other error the writes may have been applied.
   */
  commit(writes: Write[]): Promise<string[]>;
}

/** A commit lost a race: it created what exists, or changed what is gone or has a newer revision. */
export class ConflictError extends Error {
  override name = 'ConflictError';

  // The local stack loads its store beside a function's bundle, so two copies of this class meet.
  static override [Symbol.hasInstance](error: unknown): boolean {
    return error instanceof Error && error.name === 'ConflictError';
  }
}
