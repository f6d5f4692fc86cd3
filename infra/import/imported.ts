import type { Api, Endpoint } from '../../shared/import/http/endpoint.js';
import { variableOf } from '../../shared/import/operation.js';
import { UsageError } from '../common/usage-error.js';
import { nameTools } from './names.js';
import { checkCycles, countParts, listDefinitions, type Shape } from './schema/shape.js';

const MOST_PARTS = 20_000;

export interface ImportedOperation {
  name: string;
  description: string;
  parameters: Shape;
  result: Shape;
  /** All else that its definition says. */
  settings: Partial<Endpoint> & { tool?: string };
}

export interface ImportedApi {
  define: 'defineApi' | 'defineMcpServer';
  settings: Partial<Api> & { name: string };
  needsToken: boolean;
  operations: ImportedOperation[];
  /** A line for each, which says why. */
  skipped: string[];
}

export interface ImportOptions {
  name: string;
  only?: string[];
}

/** An operation that has not been judged yet. */
export interface Candidate {
  id: string;
  /** What tells it from another with the same id, such as its method and path. */
  place: string;
  read(): Omit<ImportedOperation, 'name'>;
}

/** The variables that hold its credentials. */
export function listSecrets({ settings, operations }: ImportedApi): string[] {
  const more = [settings, ...operations.map((one) => one.settings)]
    .flatMap(({ auth = [] }) => auth.flat())
    .flatMap((one) => (typeof one === 'object' && one.variable) || []);
  return [...new Set([variableOf(settings.name, 'TOKEN'), ...more])];
}

/** Reads each chosen operation on its own, so that a bad one spoils no other. */
export function readCandidates(
  candidates: Candidate[],
  { name: toolset, only }: ImportOptions,
): Pick<ImportedApi, 'operations' | 'skipped'> {
  const names = nameTools(candidates, toolset);
  const named = candidates.map((candidate, index) => ({ ...candidate, name: names[index] ?? '' }));
  const stranger = only?.find((word) => !named.some(({ id, name }) => [id, name].includes(word)));
  if (stranger) throw new UsageError(`--only names ${stranger}, but there is no such operation.`);

  const operations: ImportedOperation[] = [];
  const skipped: string[] = [];
  for (const candidate of named) {
    const { id, name } = candidate;
    if (only && !only.includes(id) && !only.includes(name)) continue;
    try {
      const operation = candidate.read();
      checkCycles([operation.parameters, operation.result].flatMap(listDefinitions));
      if (countParts(operation.parameters) > MOST_PARTS)
        throw new Error('its parameters are too many to declare');
      operations.push({ ...operation, name });
    } catch (error) {
      skipped.push(`Skipped ${name}: ${(error as Error).message}.`);
    }
  }
  return { operations, skipped };
}
