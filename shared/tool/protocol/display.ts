import { isRecord, isTooDeep } from '../../values/json.js';

const MOST = { bytes: 16_000, levels: 32 };

export const DISPLAY_RULE = 'it needs a type, and may have 16,000 bytes and 32 levels';

export function isFitDisplay(display: unknown): boolean {
  return (
    isRecord(display) &&
    typeof display.type === 'string' &&
    !isTooDeep(display, MOST.levels) &&
    Buffer.byteLength(JSON.stringify(display)) <= MOST.bytes
  );
}
