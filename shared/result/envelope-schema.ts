// The envelope as data. The agent's reader and the OpenAPI document are both made from this, and
// `Fields` stops the build if it and the types ever differ by a field.
import * as z from 'zod';
import type * as Form from './envelope.js';

type Fields<Type> = { [Key in keyof Required<Type>]: z.ZodType<Type[Key]> };

/** What becomes of a field that is malformed. */
export type Mend = <Value>(
  field: z.ZodType<Value>,
  mended: (value: unknown) => NoInfer<Value>,
) => z.ZodType<Value>;

/** Firestore compares a list with at most this many values in one query. */
export const MOST_ROLES = 30;

export const rolesSchema = z.array(z.string().min(1).max(200)).min(1).max(MOST_ROLES);

export const handOverSchema = z.strictObject({
  roles: rolesSchema,
  note: z.string().optional(),
  expiresInSeconds: z.number().positive().optional(),
} satisfies Fields<Form.HandOver>);

export const identifiedSchema = z.strictObject({
  userId: z.string().min(1).max(1000),
  roles: z.array(z.string().max(200)).max(100).optional(),
} satisfies Fields<Form.Identified>);

export const displaySchema = z.looseObject({ type: z.string() });

const dropped = (): undefined => undefined;
const asGiven = (value: unknown): never => value as never;

export function describeEnvelope(mend: Mend = (field) => field): z.ZodType<Form.Envelope> {
  const guidance = {
    instructions: mend(z.array(z.string()).optional(), dropped),
    receipt: mend(z.string().optional(), dropped),
    // Whoever shows it checks it, and logs what is wrong.
    display: mend(displaySchema.optional(), asGiven),
  };
  const issues = z.array(z.looseObject({ path: z.string(), message: z.string() }));
  const error = z.looseObject({
    code: mend(z.string(), (value) => (typeof value === 'number' ? String(value) : 'failed')),
    message: z.string(),
    retryable: mend(z.boolean(), () => false),
    issues: mend(issues.optional(), asGiven),
  } satisfies Fields<Form.Failure['error']>);
  const form = <Type extends Form.Envelope>(
    fields: Omit<Fields<Type>, keyof typeof guidance>,
  ): z.ZodObject => z.looseObject({ ...fields, ...guidance });

  const forms = {
    Success: form<Form.Success>({
      status: z.literal('Success'),
      result: z.unknown().optional(),
      handOver: mend(z.object(handOverSchema.shape).optional(), dropped),
      identify: mend(identifiedSchema.optional(), dropped),
      quiet: mend(z.boolean().optional(), dropped),
      endsTurn: mend(z.boolean().optional(), dropped),
    }),
    NoData: form<Form.NoData>({ status: z.literal('NoData') }),
    Error: form<Form.Failure>({ status: z.literal('Error'), error }),
    Unknown: form<Form.UnknownOutcome>({ status: z.literal('Unknown') }),
    Pending: form<Form.Pending>({
      status: z.literal('Pending'),
      expiresInSeconds: mend(z.number().optional(), dropped),
      lookAt: mend(z.string().optional(), dropped),
    }),
    NeedsConfirmation: form<Form.NeedsConfirmation>({
      status: z.literal('NeedsConfirmation'),
      summary: z.string(),
    }),
  } satisfies Record<Form.Envelope['status'], z.ZodObject>;
  const union = z.discriminatedUnion('status', Object.values(forms) as [z.ZodObject]);
  return union as z.ZodType as z.ZodType<Form.Envelope>;
}
