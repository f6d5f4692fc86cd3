import { seal, unseal } from '../keys/seal.js';

export type SortValue = string | number | Date;

/** The last record of a page. */
export interface Position<Value extends SortValue = SortValue> {
  id: string;
  value?: Value;
}

type Packed = [id: string, value?: string | number | { time: number }];

/** `binding` is what the list was asked: the cursor opens for nothing else. */
export function writeCursor(binding: unknown, { id, value }: Position): string {
  const packed: Packed =
    value === undefined ? [id] : [id, value instanceof Date ? { time: value.getTime() } : value];
  return seal(purposeOf(binding), Buffer.from(JSON.stringify(packed)));
}

export function readCursor(binding: unknown, cursor: string): Position | undefined {
  const content = unseal(purposeOf(binding), cursor);
  if (!content) return undefined;
  const [id, value] = JSON.parse(content.toString()) as Packed;
  return { id, value: typeof value === 'object' && value !== null ? new Date(value.time) : value };
}

function purposeOf(binding: unknown): string {
  const text = JSON.stringify(binding, (_key, value: unknown) =>
    typeof value === 'bigint' ? String(value) : value,
  );
  return `cursor ${text}`;
}
