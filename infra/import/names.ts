import { createHash } from 'node:crypto';
import { toVariableName } from '../../shared/http/variable-name.js';

const LONGEST = 64;
const RESERVED = ['agent', 'mcp', 'findTools', 'withdrawRequest'];
const SIGNS: Record<string, string> = { '<': '_lt', '>': '_gt', '<=': '_lte', '>=': '_gte' };

/**
 * Rules go by name, so a name must not pass to another operation when the document changes. Those that
 * would share one each get a mark of their own.
 */
export function nameTools(operations: { id: string; place: string }[], toolset: string): string[] {
  const wanted = operations.map(({ id }) => {
    const mended = mend(id, /[^\w-]+/g);
    return /^[A-Za-z]/.test(mended) ? mended : `operation_${mended}`;
  });
  const counts = new Map<string, number>();
  for (const key of [...wanted, ...RESERVED, toolset].map(toVariableName))
    counts.set(key, (counts.get(key) ?? 0) + 1);
  return wanted.map((name, index) => {
    const isFree = counts.get(toVariableName(name)) === 1 && !(name in Object.prototype);
    if (isFree && name.length <= LONGEST) return name;
    const mark = createHash('sha256').update(operations[index]?.place ?? '');
    return `${name.slice(0, LONGEST - 7)}_${mark.digest('hex').slice(0, 6)}`;
  });
}

/** Names that Gemini takes, in the same order. One that needs no mending keeps its own. */
export function nameParameters(given: string[], reserved: string[] = []): string[] {
  const taken = new Set([...reserved, ...Object.getOwnPropertyNames(Object.prototype)]);
  const claim = (name: string): string | undefined =>
    /^[A-Za-z_]\w{0,63}$/.test(name) && !taken.has(name) && taken.add(name) ? name : undefined;
  return given.map(claim).map((kept, index) => {
    const spelt = (given[index] ?? '').replace(/[<>]=?/g, (sign) => SIGNS[sign] ?? '');
    const stem = mend(spelt, /\W+/g)
      .replace(/^(?![A-Za-z])/, 'value_')
      .slice(0, LONGEST - 4);
    let name = kept ?? claim(stem);
    for (let count = 2; !name; count++) name = claim(`${stem}_${count}`);
    return name;
  });
}

function mend(text: string, unfit: RegExp): string {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '');
  return plain.search(unfit) < 0 ? plain : plain.replace(unfit, '_').replace(/^_+|_+$/g, '');
}
