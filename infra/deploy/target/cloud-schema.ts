import * as z from 'zod';
import type { CloudSettings } from '../../../shared/tool/definition/cloud-settings.js';

const variable = z.string().regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable');
const count = z.int().min(0);
const egress = z.enum(['private-ranges-only', 'all-traffic']).optional();

export const variablesSchema = z.record(
  variable.refine(
    (name) => !/^(PORT|K_\w+|FUNCTION_\w+|SUREHAND_\w+)$/.test(name),
    'is set for you',
  ),
  z.string(),
);

export const cloudSchema = z
  .strictObject({
    memory: z.string().regex(/^\d+(Mi|Gi)$/, 'must be like 512Mi or 2Gi'),
    timeoutSeconds: z.int().min(1).max(3600),
    concurrency: z.int().min(1).max(1000),
    minInstances: count,
    maxInstances: count.min(1),
    variables: variablesSchema,
    secrets: z.array(variable),
    optionalSecrets: z.array(variable),
    secretFlags: z.array(variable),
    firestore: z.enum(['read', 'write']),
    roles: z.array(
      z
        .string()
        .regex(
          /^((projects|organizations)\/[\w-]+\/)?roles\/[\w.]+$/,
          'must be like roles/pubsub.publisher',
        )
        .refine(
          (role) =>
            !/^roles\/(owner|editor|viewer|datastore\..*|secretmanager\.(admin|secretAccessor)|run\.(admin|invoker|servicesInvoker|developer|sourceDeveloper))$/.test(
              role,
            ),
          'would reach conversations, or other functions and their secrets; use firestore, secrets or callers',
        ),
    ),
    cloudSql: z.string().regex(/^[\w.:-]+:[\w-]+:[\w-]+$/, 'must be project:region:instance'),
    vpc: z.union([
      z.strictObject({ network: z.string(), subnet: z.string(), egress }),
      z.strictObject({ connector: z.string(), egress }),
    ]),
    callers: z.array(
      z
        .string()
        .regex(/^(serviceAccount|user|group):\S+@\S+$/, 'must be like serviceAccount:EMAIL'),
    ),
    public: z.boolean(),
    queue: z.boolean(),
    sweepSchedule: z.string().regex(/^\S+( \S+){4}$/, 'must be like */10 * * * *'),
    packages: z.array(z.string()),
    files: z.array(z.string()),
    flags: z.array(
      z
        .string()
        .refine(
          (flag) => !/^--(allow-unauthenticated|no-invoker-iam-check|service-account)/.test(flag),
          'would undo what keeps it private',
        ),
    ),
  })
  .partial() satisfies z.ZodType<CloudSettings>;

/** Parses `value`, or throws with the place of its first fault. */
export function parseSettings<Settings>(
  schema: z.ZodType<Settings>,
  value: unknown,
  locate: (path: PropertyKey[]) => string,
): Settings {
  const { data, error } = schema.safeParse(value);
  const [issue] = error?.issues ?? [];
  if (!issue) return data as Settings;
  const message = issue.code === 'invalid_key' ? issue.issues[0]?.message : issue.message;
  const place = locate([...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys : [])]);
  throw new Error(
    `${place}${issue.path.length > 0 ? `, ${issue.path.join('.')}` : ''}: ${message}.`,
  );
}
