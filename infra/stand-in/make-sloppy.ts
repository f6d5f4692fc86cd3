import type { Values } from './read-history.js';

const shapes: ((value: unknown) => unknown)[] = [
  (value) => ({ value }),
  swapType,
  (text) => ({ text }),
  (value) => [value],
];

/** Bends arguments as real models do, so that repair is seen at work. `seed` varies the shapes. */
export function makeSloppy(args: Values, seed: number): Values {
  const entries = Object.entries(args).map(([name, value], index): [string, unknown] => {
    const shape = shapes[(seed + index) % shapes.length];
    return [name, shape && typeof value !== 'object' ? shape(value) : value];
  });
  return Object.fromEntries(entries);
}

function swapType(value: unknown): unknown {
  if (typeof value === 'number') return String(value);
  const survives = typeof value === 'string' && /^[1-9]\d{0,6}(\.\d?[1-9])?$/.test(value);
  return survives ? Number(value) : value;
}
