export interface Service {
  name: string;
  labels: Record<string, string>;
  ready: boolean;
  /** A rollback has pinned its traffic to one revision. */
  pinned: boolean;
  url: string | undefined;
  /** How it reaches a VPC, if it does. */
  route: 'connector' | 'network' | undefined;
  /** The ids of the secrets that it mounts. */
  secrets: string[];
}

/** What `gcloud run services list` prints of one service. */
export interface KnativeService {
  metadata: { name: string; labels?: Record<string, string> };
  spec?: {
    traffic?: { percent?: number; latestRevision?: boolean }[];
    template?: {
      metadata?: { annotations?: Record<string, string> };
      spec?: { containers?: { env?: { valueFrom?: { secretKeyRef?: { name: string } } }[] }[] };
    };
  };
  status?: { url?: string; conditions?: { type: string; status: string }[] };
}

export function readService({ metadata, spec, status }: KnativeService): Service {
  const annotations = spec?.template?.metadata?.annotations ?? {};
  const variables = spec?.template?.spec?.containers?.flatMap(({ env = [] }) => env) ?? [];
  return {
    name: metadata.name,
    labels: metadata.labels ?? {},
    ready: status?.conditions?.find(({ type }) => type === 'Ready')?.status === 'True',
    pinned:
      spec?.traffic?.some(({ percent, latestRevision }) => percent && !latestRevision) ?? false,
    url: status?.url,
    route: findRoute(annotations),
    secrets: variables.flatMap(({ valueFrom }) => valueFrom?.secretKeyRef?.name ?? []),
  };
}

function findRoute(annotations: Record<string, string>): Service['route'] {
  if (annotations['run.googleapis.com/vpc-access-connector']) return 'connector';
  return annotations['run.googleapis.com/network-interfaces'] ? 'network' : undefined;
}
