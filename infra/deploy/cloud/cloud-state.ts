import { mapLimited } from '../../common/map-limited.js';
import { gcloudJson } from '../gcloud/gcloud.js';
import { deploymentName } from '../target/names.js';
import type { Target } from '../target/read-target.js';
import { readService, type KnativeService, type Service } from './read-service.js';

export interface Binding {
  role: string;
  member: string;
  condition?: { title: string; expression: string };
}

export interface FirestoreState {
  indexes: {
    name: string;
    fields: { fieldPath: string; order?: string; arrayConfig?: string }[];
  }[];
  /** Each as `collection/field`. */
  exempt: string[];
  expiring: string[];
}

export interface Database {
  id: string;
  location: string;
  type: string;
}

/** As Cloud Storage's JSON API has it. */
export interface Bucket {
  name: string;
  location: string;
  iamConfiguration?: {
    publicAccessPrevention?: string;
    uniformBucketLevelAccess?: { enabled?: boolean };
  };
  softDeletePolicy?: { retentionDurationSeconds?: string };
  versioning?: { enabled?: boolean };
  lifecycle?: { rule?: unknown[] };
}

type Named = { name: string };
type Policy = { bindings?: (Omit<Binding, 'member'> & { members: string[] })[] };

/** What a deploy reads of a project. */
export interface CloudState {
  apis(): Promise<string[]>;
  /** The emails of this deployment's service accounts. */
  accounts(): Promise<string[]>;
  databases(): Promise<Database[]>;
  firestore(database: string): Promise<FirestoreState>;
  secretIds(): Promise<string[]>;
  /** The newest enabled version of each secret that exists, or `null` if it has none. */
  secrets(ids: string[]): Promise<Map<string, string | null>>;
  services(): Promise<Service[]>;
  /** `resource` is how gcloud names it: `['secrets', 'ID']`. */
  bindings(resource: string[]): Promise<Binding[]>;
  jobs(): Promise<{ id: string; schedule: string }[]>;
  queues(): Promise<string[]>;
  /** Only those of this project. */
  buckets(): Promise<Bucket[]>;
}

/** What a dry run assumes. */
export const emptyProject: CloudState = {
  apis: () => Promise.resolve([]),
  accounts: () => Promise.resolve([]),
  databases: () => Promise.resolve([]),
  firestore: () => Promise.resolve({ indexes: [], exempt: [], expiring: [] }),
  secretIds: () => Promise.resolve([]),
  secrets: () => Promise.resolve(new Map()),
  services: () => Promise.resolve([]),
  bindings: () => Promise.resolve([]),
  jobs: () => Promise.resolve([]),
  queues: () => Promise.resolve([]),
  buckets: () => Promise.resolve([]),
};

/** Each gcloud takes a second to start, so a list is kept until `forget` is told of a command in its group. */
export function readCloudState(
  target: Target,
  onWait: (notice: string) => void,
): CloudState & { forget(command: string[]): void } {
  const lists = new Map<string, Promise<unknown>>();
  function read<Answer>(...args: string[]): Promise<Answer> {
    const key = args.join(' ');
    const answer =
      lists.get(key) ?? gcloudJson([...args, `--project=${target.project}`], { onWait });
    if (args.includes('list')) lists.set(key, answer);
    return answer as Promise<Answer>;
  }
  const listIds = async (...args: string[]): Promise<string[]> =>
    (await read<Named[]>(...args)).map(lastPart);

  return {
    apis: () => listIds('services', 'list', '--enabled'),
    secretIds: () => listIds('secrets', 'list'),
    queues: () => listIds('tasks', 'queues', 'list', `--location=${target.region}`),
    buckets: () => read('storage', 'buckets', 'list', '--raw'),

    forget([group]) {
      for (const key of lists.keys()) if (key.startsWith(`${group} `)) lists.delete(key);
    },

    async databases() {
      type Listed = Named & { locationId: string; type: string };
      const databases = await read<Listed[]>('firestore', 'databases', 'list');
      return databases.map((one) => ({
        id: lastPart(one),
        location: one.locationId,
        type: one.type,
      }));
    },

    async accounts() {
      const accounts = await read<{ email: string; description?: string }[]>(
        'iam',
        'service-accounts',
        'list',
      );
      return accounts
        .filter(({ description }) => description === deploymentName(target))
        .map(({ email }) => email);
    },

    async firestore(database) {
      type Field = Named & { indexConfig?: { indexes?: unknown[]; usesAncestorConfig?: boolean } };
      const flag = `--database=${database}`;
      const [indexes, fields, expiring] = await Promise.all([
        read<FirestoreState['indexes']>('firestore', 'indexes', 'composite', 'list', flag),
        read<Field[]>('firestore', 'indexes', 'fields', 'list', flag),
        read<Field[]>('firestore', 'fields', 'ttls', 'list', flag),
      ]);
      const exempt = fields.filter(
        ({ indexConfig }) => !indexConfig?.usesAncestorConfig && !indexConfig?.indexes?.length,
      );
      const toPath = ({ name }: Named): string =>
        name.replace(/.*\/collectionGroups\/(.*)\/fields\//, '$1/');
      return { indexes, exempt: exempt.map(toPath), expiring: expiring.map(toPath) };
    },

    async secrets(ids) {
      const existing = (await listIds('secrets', 'list')).filter((id) => ids.includes(id));
      const found = await mapLimited(existing, async (id) => {
        const versions = await read<(Named & { state: string })[]>(
          'secrets',
          'versions',
          'list',
          id,
        );
        const enabled = versions
          .filter(({ state }) => state === 'ENABLED')
          .map((version) => Number(lastPart(version)));
        return [id, enabled.length > 0 ? String(Math.max(...enabled)) : null] as const;
      });
      return new Map(found);
    },

    async services() {
      const services = await read<KnativeService[]>(
        'run',
        'services',
        'list',
        `--region=${target.region}`,
      );
      return services.map(readService);
    },

    async bindings(resource) {
      const { bindings = [] } = await read<Policy>(
        ...policyCommand(target, resource, 'get-iam-policy'),
      );
      return bindings.flatMap(({ members, ...binding }) =>
        members.map((member) => ({ ...binding, member })),
      );
    },

    async jobs() {
      const jobs = await read<(Named & { schedule: string })[]>(
        'scheduler',
        'jobs',
        'list',
        `--location=${target.region}`,
      );
      return jobs.map((job) => ({ id: lastPart(job), schedule: job.schedule }));
    },
  };
}

export function policyCommand({ region }: Target, resource: string[], verb: string): string[] {
  const places: Record<string, string> = {
    run: `--region=${region}`,
    tasks: `--location=${region}`,
  };
  const place = places[resource[0] ?? ''];
  return [...resource.slice(0, -1), verb, ...resource.slice(-1), ...(place ? [place] : [])];
}

function lastPart({ name }: Named): string {
  return name.slice(name.lastIndexOf('/') + 1);
}
