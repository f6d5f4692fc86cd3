import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import protobuf from 'protobufjs';

const protos = readFileSync('node_modules/@google-cloud/firestore/build/protos/v1.json', 'utf8');
const service = protobuf.Root.fromJSON(JSON.parse(protos)).resolveAll().lookupService('Firestore');
const [NOT_FOUND, ALREADY_EXISTS, FAILED_PRECONDITION, UNIMPLEMENTED] = [5, 6, 9, 12];
const NULL = { nullValue: 'NULL_VALUE' };

/** What a turn uses of Firestore's gRPC API. Each method gives its messages, or a status. */
export function createFirestoreMock() {
  const documents = new Map();
  let commits = 0;
  const now = () => ({ seconds: 1_893_456_000, nanos: commits * 1000 });

  function Commit({ writes }) {
    commits++;
    const next = new Map(documents);
    for (const { update, updateMask, delete: name = update.name, currentDocument } of writes) {
      const old = next.get(name);
      const { exists, updateTime } = currentDocument ?? {};
      if (exists === false && old) return ALREADY_EXISTS;
      if (exists && !old) return NOT_FOUND;
      if (updateTime && updateTime.nanos !== old?.updateTime.nanos) return FAILED_PRECONDITION;
      const fields = { ...(updateMask && old?.fields), ...update?.fields };
      const times = { createTime: old?.createTime ?? now(), updateTime: now() };
      if (update) next.set(name, { name, fields, ...times });
      else next.delete(name);
    }
    documents.clear();
    next.forEach((document, name) => documents.set(name, document));
    return [{ commitTime: now(), writeResults: writes.map(() => ({ updateTime: now() })) }];
  }

  function BatchGetDocuments(request) {
    const find = (name) =>
      documents.has(name) ? { found: documents.get(name) } : { missing: name };
    return request.documents.map((name) => ({ ...find(name), readTime: now() }));
  }

  /** Takes only filters for equality, and keeps no order. */
  function RunQuery({ structuredQuery: { from, where }, parent }) {
    const filters = (where?.compositeFilter?.filters ?? [where]).map(
      (filter) => filter?.fieldFilter ?? { ...filter?.unaryFilter, value: NULL },
    );
    if (filters.some(({ op }) => op !== 'EQUAL' && op !== 'IS_NULL')) return UNIMPLEMENTED;
    const found = [...documents.values()].filter(
      ({ name, fields }) =>
        name.startsWith(`${parent}/${from[0].collectionId}/`) &&
        filters.every(({ field, value }) => isDeepStrictEqual(fields[field.fieldPath], value)),
    );
    const elements = found.length > 0 ? found.map((document) => ({ document })) : [{}];
    return elements.map((element) => ({ ...element, readTime: now() }));
  }

  /** Each message has five bytes before it, the last four for its length. */
  function answer(method, bytes) {
    const { resolvedRequestType: asked, resolvedResponseType: told } = service.methods[method];
    const request = asked.toObject(asked.decode(bytes.subarray(5)), {
      enums: String,
      longs: String,
    });
    const messages = { Commit, BatchGetDocuments, RunQuery }[method](request);
    if (!Array.isArray(messages)) return { body: '', status: { 'grpc-status': messages } };
    const frames = messages.flatMap((message) => {
      const [head, encoded] = [Buffer.alloc(5), told.encode(told.fromObject(message)).finish()];
      head.writeUInt32BE(encoded.length, 1);
      return [head, encoded];
    });
    return { body: Buffer.concat(frames), status: { 'grpc-status': 0 } };
  }
  return { documents, answer };
}
