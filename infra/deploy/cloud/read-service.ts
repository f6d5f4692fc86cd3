import { HEALTH_KEY_VARIABLE } from '../../../shared/agent/routes/health-key.js';

/** Notes on a service whom a deploy let in, so that a later one can tell them from grants by hand. */
export const CALLERS_VARIABLE = 'SUREHAND_CALLERS';

export interface Service {
  name: string;
  labels: Record<string, string>;
  ready: boolean;
  /** A rollback has pinned its traffic to one revision. */
  pinned: boolean;
  /** IAM's check is off, so anyone may invoke it. */
  skipsIam: boolean;
  healthKey: string | undefined;
  /** The names of its variables. */
  variables: string[];
  /** The members that its last deploy declared as callers. */
  callers: string[];
  url: string | undefined;
  /** How it reaches a VPC, if it does. */
  route: 'connector' | 'network' | undefined;
  /** The ids of the secrets that it mounts. */
  secrets: string[];
}

interface Variable {
  name: string;
  value?: string;
  valueFrom?: { secretKeyRef?: { name: string } };
}

/** What `gcloud run services list` prints of one service. */
export interface KnativeService {
  metadata: { name: string; labels?: Record<string, string>; annotations?: Record<string, string> };
  spec?: {
    traffic?: { percent?: number; latestRevision?: boolean }[];
    template?: {
      metadata?: { annotations?: Record<string, string> };
      spec?: { containers?: { env?: Variable[] }[] };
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
    skipsIam: /^true$/i.test(
      metadata.annotations?.['run.googleapis.com/invoker-iam-disabled'] ?? '',
    ),
    healthKey: variables.find(({ name }) => name === HEALTH_KEY_VARIABLE)?.value,
    variables: variables.map(({ name }) => name),
    callers: variables.find(({ name }) => name === CALLERS_VARIABLE)?.value?.split(' ') ?? [],
    url: status?.url,
    route: findRoute(annotations),
    secrets: variables.flatMap(({ valueFrom }) => valueFrom?.secretKeyRef?.name ?? []),
  };
}

function findRoute(annotations: Record<string, string>): Service['route'] {
  if (annotations['run.googleapis.com/vpc-access-connector']) return 'connector';
  return annotations['run.googleapis.com/network-interfaces'] ? 'network' : undefined;
}
