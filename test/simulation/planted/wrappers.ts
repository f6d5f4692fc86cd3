// Ways to wrap a seam.

/** Changes the action or the event that `advance` is given. */
export const before = (type: string, change) => (advance) => (action, event, now) => {
  const changed = event.type === type ? change(action, event, now) : undefined;
  return advance({ ...action, ...changed?.action }, { ...event, ...changed?.event }, now);
};

/** Changes the action that `advance` gives, as it enters a stage. */
export const onEntering = (stage: string, change) => (advance) => (action, event, now) => {
  const next = advance(action, event, now);
  if (next.action.stage !== stage || action.stage === stage) return next;
  return { ...next, action: { ...next.action, ...change(next.action, now) } };
};

/** Changes each write to a collection. One that becomes nothing is dropped. */
export const onWrite = (collection: string, change) => (store) => ({
  ...store,
  async commit(writes) {
    const changed = writes.map((one) => (one.collection === collection ? change(one) : one));
    const revisions = await store.commit(changed.filter(Boolean));
    return changed.map((one) => (one ? revisions.shift() : 'dropped'));
  },
});
