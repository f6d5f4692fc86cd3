import { describeWanted, findExample } from './describe-wanted.js';
import type { Problem } from './outcome.js';
import { hideSecrets, holdsSecret } from './secrets.js';
import { isList } from './values.js';

const longestQuote = 60;
const longestPath = 200;

/** One sentence. `isGuarded` says that a secret may have been put in the wrong parameter. */
export function describeProblem(
  { path, plan, value, reason }: Problem,
  isGuarded: boolean,
): string {
  const name = path.length > 0 ? `"${shorten(path.join('.'), longestPath)}"` : 'The arguments';
  const example = findExample(plan);
  const wanted = describeWanted(plan) + (example ? ` (for example ${example})` : '');
  const why = reason ? `: ${hideSecrets(reason, plan, value).replace(/\.$/, '')}` : '';
  const came = holdsSecret(plan) ? describeType(value) : quote(value, isGuarded);

  if (value === undefined) return `${name} is missing and must be ${wanted}${why}.`;
  if (plan.kind === 'other' && reason) return `${name} cannot be used${why}.`;
  return `${name} must be ${wanted}, but got ${came}${why}.`;
}

function quote(value: unknown, isGuarded: boolean): string {
  let text: string | undefined;
  try {
    text = typeof value === 'number' ? String(value) : JSON.stringify(value);
  } catch {
    return describeType(value);
  }
  if (text === undefined || (isGuarded && typeof value === 'object')) return describeType(value);
  return shorten(
    isGuarded ? text.replace(/\p{Nd}([\s.\p{Pd}]?\p{Nd}){11,}/gu, '[hidden]') : text,
    longestQuote,
  );
}

function describeType(value: unknown): string {
  if (value === null) return 'null';
  if (isList(value)) return `a list of ${value.length}`;
  if (typeof value === 'object') return 'an object';
  return typeof value === 'string' ? 'text that is not shown' : `a ${typeof value}`;
}

function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…`;
}
