const SOURCES = 'run-sources-demo-shop-us-central1';

/** `buckets` are those of the project, beside the one to which gcloud uploads sources. */
export function storageRoutes({ buckets, policies }) {
  const sources = { id: SOURCES, name: SOURCES };
  const create = ({ body }) =>
    buckets[body.name]
      ? { error: { code: 409, message: 'You already own it.' } }
      : (buckets[body.name] = { ...body, location: body.location.toUpperCase() });
  return [
    [
      /^GET storage .*\/b$/,
      ({ query: { prefix = '' } }) => ({
        items: [sources, ...Object.values(buckets)].filter(({ name }) => name.startsWith(prefix)),
      }),
    ],
    [/^POST storage \/storage\/v1\/b$/, create],
    [/^GET storage .*\/b\/([^/]+)$/, (_, name) => (name === SOURCES ? sources : buckets[name])],
    [/^PATCH storage .*\/b\/([^/]+)$/, ({ body }, name) => Object.assign(buckets[name], body)],
    [/^GET storage .*\/b\/(.*)\/iam$/, (_, name) => policies[name] ?? { etag: 'AA==' }],
    [/^PUT storage .*\/b\/(.*)\/iam$/, ({ body }, name) => (policies[name] = body)],
    [
      /^POST storage \/upload\//,
      ({ raw, query }) => {
        // The zip is either the whole body, or the last part of a multipart one.
        const size = raw.lastIndexOf('PK\x05\x06') + 22 - raw.indexOf('PK\x03\x04');
        return { bucket: SOURCES, name: query.name, generation: '1', size: String(size) };
      },
    ],
  ];
}
