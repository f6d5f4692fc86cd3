/** Where the bytes of files are. A key is made of ids, and has no slash. */
export interface Bucket {
  write(key: string, bytes: Buffer): Promise<void>;
  read(key: string): Promise<Buffer | undefined>;
  delete(key: string): Promise<void>;
}

/** Google's client is loaded with the first file. `isLocal` says that the store is no shared one. */
export function openBucket(retentionDays: number, isLocal: () => boolean): Bucket {
  let opened: Promise<Bucket> | undefined;

  async function open(): Promise<Bucket> {
    const { chooseBucket } = await import('./buckets.js');
    return chooseBucket(retentionDays, isLocal());
  }

  return {
    write: async (key, bytes) => (await (opened ??= open())).write(key, bytes),
    read: async (key) => (await (opened ??= open())).read(key),
    delete: async (key) => (await (opened ??= open())).delete(key),
  };
}
