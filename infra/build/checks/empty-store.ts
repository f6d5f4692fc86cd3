const PROVIDE = `globalThis[Symbol.for('surehand.localStore')] = () => ({
  getMany: async (refs) => refs.map(() => undefined),
  query: async () => [],
  commit: async (writes) => writes.map(() => ''),
});`;

/** Node's flag for a trial load, in which a top-level `await` must not reach a live database. */
export const WITH_EMPTY_STORE = `--import=data:text/javascript,${encodeURIComponent(PROVIDE)}`;
