import { digest } from '../../shared/values/digest.js';
import { MARK } from './code/write-modules.js';
import { writeZod } from './code/write-zod.js';
import type { ImportedOperation } from './imported.js';
import { asNode } from './schema/node.js';
import { listDefinitions, type Shape } from './schema/shape.js';

/** What was imported, so that the next import can say what has changed. */
export const PINS = 'pinned.json';

export function writePins(operations: ImportedOperation[]): string {
  const pins = Object.fromEntries(operations.map((one) => [one.name, pin(one)]));
  return `${JSON.stringify({ about: `${MARK}, which compares the next one with it.`, pins }, null, 2)}\n`;
}

export function listChanges(earlier: string, operations: ImportedOperation[]): string[] {
  const pins = new Map(Object.entries(readPins(earlier)));
  const lines = operations.flatMap((operation) => {
    const { name, description } = operation;
    const before = pins.get(name);
    pins.delete(name);
    if (!before) return `Added ${name}: ${description}`;
    const parts = Object.entries(pin(operation))
      .filter(([part, now]) => asNode(before)[part] !== now)
      .map(([part]) => part);
    // The model obeys a description, so the user must see a new one.
    const words = parts.includes('description') ? ` It now says: ${description}` : '';
    return parts.length > 0 ? `Changed ${name}: its ${parts.join(', ')}.${words}` : [];
  });
  lines.push(...[...pins.keys()].map((name) => `Removed ${name}.`));
  return lines.length > 0 ? lines : ['Nothing has changed since the last import.'];
}

function readPins(text: string): Record<string, unknown> {
  try {
    return asNode(asNode(JSON.parse(text)).pins);
  } catch (cause) {
    throw new Error(`${PINS} is no longer JSON. Restore it, or delete it.`, { cause });
  }
}

function pin({ description, parameters, settings, result }: ImportedOperation): object {
  const spell = (shape: Shape): string =>
    digest(
      [shape, ...listDefinitions(shape).map((one) => one.read())].map((one) => writeZod(one, '')),
    );
  return {
    description: digest(description),
    parameters: spell(parameters),
    request: digest(settings),
    result: spell(result),
  };
}
