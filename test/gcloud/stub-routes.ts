import { storageRoutes } from './stub-storage.js';

const PROJECT = 'projects/demo-shop';
const BUILD = `${PROJECT}/locations/us-central1/builds/b1`;
const STATUSES = {
  400: 'INVALID_ARGUMENT',
  403: 'PERMISSION_DENIED',
  404: 'NOT_FOUND',
  429: 'RESOURCE_EXHAUSTED',
};

export const refuse = (code, message) => ({ error: { code, message, status: STATUSES[code] } });
const done = (response = {}, name = 'operations/1') => ({ name, done: true, response });
const values = Object.values;

export function createState() {
  return {
    url: '',
    apis: [],
    accounts: {},
    policies: {},
    /** Each secret's values, oldest first. */
    secrets: {},
    databases: [],
    indexes: [],
    fields: {},
    services: {},
    jobs: {},
    queues: {},
    buckets: {},
  };
}

/** Pairs of a pattern for `METHOD api path` and its answer. No answer is a 404. */
export function createRoutes(state) {
  return [
    [/^GET agent \/ready$/, () => ({ status: 'ok' })],
    [/([^/]+):getIamPolicy$/, (_, id) => state.policies[id] ?? { etag: 'AA==' }],
    [/([^/]+):setIamPolicy$/, ({ body }, id) => (state.policies[id] = body.policy)],
    [/:testIamPermissions$/, ({ body }) => body],
    ...[
      projectRoutes,
      secretRoutes,
      firestoreRoutes,
      storageRoutes,
      buildRoutes,
      runRoutes,
    ].flatMap((routes) => routes(state)),
  ];
}

function projectRoutes({ apis, accounts, jobs, queues }) {
  const toApi = (name) => ({
    name: `projects/1234/services/${name}`,
    config: { name },
    state: apis.includes(name) ? 'ENABLED' : 'DISABLED',
  });
  const enable = (...names) => (apis.push(...names), done());
  return [
    [
      /^GET cloudresourcemanager \/v1\/projects\/(.*)/,
      (_, projectId) =>
        projectId === 'demo-shop' ? { projectId, projectNumber: '1234' } : refuse(403, 'Denied.'),
    ],
    [/^GET serviceusage .*\/services$/, () => ({ services: apis.map(toApi) })],
    [/^GET serviceusage .*\/services\/(.*)/, (_, name) => toApi(name)],
    [/^POST serviceusage .*:batchEnable$/, ({ body }) => enable(...body.serviceIds)],
    [/^POST serviceusage .*\/(.*):enable$/, (_, name) => enable(name)],
    [/^GET iam .*\/serviceAccounts$/, () => ({ accounts: values(accounts) })],
    [/^GET iam .*\/serviceAccounts\/(.*)/, (_, email) => accounts[email] ?? { email }],
    [/^DELETE iam .*\/serviceAccounts\/(.*)/, (_, email) => (delete accounts[email], {})],
    [
      /^POST iam .*\/serviceAccounts$/,
      ({ body }) => {
        const email = `${body.accountId}@demo-shop.iam.gserviceaccount.com`;
        if (accounts[email]) return refuse(409, 'It exists.');
        return (accounts[email] = { ...body.serviceAccount, email });
      },
    ],
    [/^GET cloudtasks .*\/queues$/, () => ({ queues: values(queues) })],
    [/^POST cloudtasks .*\/queues$/, ({ body }) => (queues[body.name] = body)],
    [/^POST cloudtasks \/v2\/(.*):purge$/, (_, name) => queues[name]],
    [/^GET cloudscheduler .*\/jobs$/, () => ({ jobs: values(jobs) })],
    [/^POST cloudscheduler .*\/jobs$/, ({ body }) => (jobs[body.name] = body)],
    [/^DELETE cloudscheduler \/v1\/(.*)/, (_, name) => (delete jobs[name], {})],
  ];
}

function secretRoutes({ secrets }) {
  const toSecret = (id) => ({ name: `projects/1234/secrets/${id}` });
  const listVersions = (id) =>
    secrets[id].map((_, index) => ({
      name: `${toSecret(id).name}/versions/${index + 1}`,
      state: 'ENABLED',
      clientSpecifiedPayloadChecksum: true,
    }));
  return [
    [/^GET secretmanager .*\/secrets$/, () => ({ secrets: Object.keys(secrets).map(toSecret) })],
    [/^GET secretmanager .*\/(.*)\/versions$/, (_, id) => ({ versions: listVersions(id) })],
    [/^GET secretmanager .*\/secrets\/(.*)/, (_, id) => secrets[id] && toSecret(id)],
    [
      /^POST secretmanager .*\/secrets$/,
      ({ query: { secretId } }) =>
        secrets[secretId]
          ? refuse(409, 'It exists.')
          : ((secrets[secretId] = []), toSecret(secretId)),
    ],
    [
      /^POST secretmanager .*\/(.*):addVersion$/,
      ({ body }, id) => (secrets[id].push(atob(body.payload.data)), listVersions(id).at(-1)),
    ],
  ];
}

function firestoreRoutes({ databases, indexes, fields }) {
  const within = (items, database) => items.filter(({ name }) => name.startsWith(`${database}/`));
  const operation = `${PROJECT}/databases/d/operations/1`;
  return [
    [/^GET firestore .*\/databases$/, () => ({ databases })],
    [/^GET firestore .*\/operations\//, () => done(indexes.at(-1), operation)],
    [
      /^POST firestore .*\/databases$/,
      ({ body, query }) => {
        databases.push({ ...body, name: `${PROJECT}/databases/${query.databaseId}` });
        return done({}, operation);
      },
    ],
    [
      /^GET firestore \/v1\/(.*)\/collectionGroups\/-\/indexes$/,
      (_, database) => ({ indexes: within(indexes, database) }),
    ],
    [/^GET firestore \/v1\/(.*\/indexes\/.*)/, (_, id) => indexes.find(({ name }) => name === id)],
    [
      /^POST firestore \/v1\/(.*\/indexes)$/,
      ({ body }, parent) => {
        const last = { fieldPath: '__name__', order: body.fields.at(-1).order };
        const name = `${parent}/${indexes.length}`;
        indexes.push({ ...body, name, state: 'READY', fields: [...body.fields, last] });
        return { ...done({ name }, operation), metadata: { index: name } };
      },
    ],
    [
      /^GET firestore \/v1\/(.*)\/collectionGroups\/-\/fields$/,
      ({ query }, database) => ({
        fields: within(values(fields), database).filter((field) =>
          query.filter.startsWith('ttl') ? field.ttlConfig : field.indexConfig,
        ),
      }),
    ],
    [/^GET firestore \/v1\/(.*\/fields\/.*)/, (_, name) => fields[name] ?? { name }],
    [
      /^PATCH firestore \/v1\/(.*)/,
      ({ body }, name) => (
        (fields[name] = { ...fields[name], ...body, name }),
        done({}, operation)
      ),
    ],
  ];
}

function buildRoutes() {
  const results = { images: [{ name: 'image', digest: `sha256:${'0'.repeat(64)}` }] };
  const build = {
    id: 'b1',
    name: BUILD,
    status: 'SUCCESS',
    logUrl: 'http://logs.localhost',
    results,
  };
  const operation = {
    ...done(build, `${PROJECT}/locations/us-central1/operations/b1`),
    metadata: {
      '@type': 'type.googleapis.com/google.devtools.cloudbuild.v1.BuildOperationMetadata',
      build,
    },
  };
  return [
    [/^GET artifactregistry \/v1\/(.*)/, (_, name) => ({ name, format: 'DOCKER' })],
    [
      /^GET cloudbuild .*defaultServiceAccount$/,
      () => ({ serviceAccountEmail: `${PROJECT}/serviceAccounts/default@example.com` }),
    ],
    [/^GET cloudbuild .*\/builds\//, () => build],
    [/^GET (?:cloudbuild|run) .*\/operations\//, () => operation],
    [
      /^POST run .*builds:submit$/,
      ({ body }) => ({ buildOperation: operation, baseImageUri: body.buildpackBuild.baseImage }),
    ],
  ];
}

function runRoutes(state) {
  const { services, policies } = state;
  function save({ body, query }) {
    const { name } = body.metadata;
    const generation = (services[name]?.metadata.generation ?? 0) + 1;
    const revision = `${name}-${generation}`;
    const traffic = body.spec.traffic ?? [{ percent: 100, latestRevision: true }];
    const service = {
      ...body,
      metadata: { ...body.metadata, generation },
      spec: { ...body.spec, traffic },
      status: {
        observedGeneration: generation,
        url: state.url,
        latestCreatedRevisionName: revision,
        latestReadyRevisionName: revision,
        traffic: traffic.map((target) => ({ revisionName: revision, ...target })),
        conditions: ['Ready', 'ConfigurationsReady', 'RoutesReady'].map((type) => ({
          type,
          status: 'True',
        })),
      },
    };
    if (!query.dryRun) services[name] = service;
    return service;
  }
  return [
    [/^GET run .*\/services$/, () => ({ items: values(services) })],
    [/^GET run .*\/services\/(.*)/, (_, name) => services[name]],
    [/^GET run .*\/revisions\//, () => undefined],
    [/^(?:POST|PUT) run .*\/services/, save],
    [
      /^DELETE run .*\/services\/(.*)/,
      (_, name) => (delete services[name], delete policies[name], {}),
    ],
  ];
}
