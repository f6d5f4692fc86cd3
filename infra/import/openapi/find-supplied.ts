// The inputs that code supplies, and that the model never sees.
import { toVariableName } from '../../../shared/http/variable-name.js';
import type { Credential, Endpoint, Place } from '../../../shared/import/http/endpoint.js';
import { variableOf } from '../../../shared/import/operation.js';
import { foldSpelling } from '../../../shared/values/json.js';
import { asList, asNode, asText, follow, type Node } from '../schema/node.js';
import type { Input, Reading } from './read-inputs.js';

const KEY_NAME = /^x?idempoten(cy|ce|t)(key|token|id)?$/;
const MAYBE_KEY_NAME = /request(id|key|token)$|clienttoken$/;
const OF_A_KEY = /idempoten|stores keys|duplicate/i;
const OF_AN_EARLIER_KEY =
  /\b(earlier|previous(ly)?|original|prior|existing|identifying|(was|were) (used|sent)|to (be )?(cancel|void|revers|refund|look))/i;
const UUID = '01234567-89ab-4def-8123-456789abcdef';
const SHORTEST_KEY = 12;

export function readSchemes({ root }: Reading): Node {
  return asNode(root.securityDefinitions ?? asNode(root.components).securitySchemes);
}

/** Where a document requires nothing, the credential goes by its first scheme, or as a bearer token. */
export function readAuth(security: unknown, api: string, reading: Reading): Credential[][] {
  const schemes = readSchemes(reading);
  const [first] = Object.keys(schemes);
  if (!security && !first) return [['bearer']];
  const ways = asList(security ?? [{ [first ?? '']: [] }]).map((way) => Object.keys(asNode(way)));
  const supported = ways.flatMap((names) => {
    const credentials = names.map((name) => readScheme(follow(schemes[name], reading.resolve)));
    if (!credentials.every((one) => one !== undefined)) return [];
    // One of them is the token, and each other has a variable of its own.
    const main = Math.max(
      0,
      credentials.findIndex((one) => typeof one === 'string'),
    );
    return [
      credentials.map((one, index) => {
        const variable = variableOf(api, toVariableName(names[index]?.replace(/\W/g, '_') ?? ''));
        return index === main || typeof one === 'string' ? one : { ...one, variable };
      }),
    ];
  });
  if (ways.length > 0 && supported.length === 0)
    throw new Error(`its way of signing in (${ways.flat().join(', ')}) is not supported`);
  return supported.filter((way) => way.length > 0);
}

function readScheme({ type, scheme, in: place, name }: Node): Credential | undefined {
  if (type === 'apiKey' && ['header', 'query', 'cookie'].includes(asText(place)))
    return /^[\w.-]+$/.test(asText(name)) ? ({ in: place, name } as Place) : undefined;
  const kind = asText(type === 'http' ? scheme : type).toLowerCase();
  if (kind === 'basic') return 'basic';
  // A scheme that is required and never defined is most likely this one.
  return ['bearer', 'oauth2', 'openidconnect', ''].includes(kind) ? 'bearer' : undefined;
}

/** Whether a scheme already sends this input. */
export function isInScheme(input: Input, auth: Credential[][]): boolean {
  const isSame = (one: Credential): boolean =>
    typeof one === 'object' &&
    one.in === input.in &&
    one.name.toLowerCase() === input.name.toLowerCase();
  return auth.flat().some(isSame);
}

/** Some documents list their credential among the parameters. A token of another kind stays one. */
export function isCredential({ name, in: place, shape }: Input): boolean {
  const folded = foldSpelling(name);
  if (place === 'path' || !/^x?((access|auth|api)?token|apikey)$/.test(folded)) return false;
  const saysSo = /^(the |an? |your )?(authentication|authorization|auth|api) (token|key)\b/i;
  if (place === 'header' || (place === 'query' && folded.endsWith('apikey'))) return true;
  return saysSo.test(shape.description ?? '');
}

/** A key for this very request, rather than one that names an earlier request. */
export function isIdempotencyKey({ name, in: place, shape }: Input, operation: string): boolean {
  const [folded, { description = '' }] = [foldSpelling(name), shape];
  const isKey =
    KEY_NAME.test(folded) || (MAYBE_KEY_NAME.test(folded) && OF_A_KEY.test(description));
  if (!isKey || place === 'path' || place === 'cookie') return false;
  const isLookedUp = place !== 'header' && /idempoten|by.?key/i.test(operation);
  return !isLookedUp && !OF_AN_EARLIER_KEY.test(description.split('. ')[0] ?? '');
}

/** The form of key that fits the document's limits, if one does. */
export function fitKey({ name, in: place, shape }: Input): Endpoint['idempotencyKey'] {
  if (shape.kind !== 'string' && shape.kind !== 'any') return undefined;
  const { min = 0, max: most, pattern } = shape.kind === 'string' ? shape : {};
  const said = /(\d+) characters/.exec(shape.description ?? '')?.[1];
  const max = most ?? (Number(said) >= SHORTEST_KEY ? Number(said) : Infinity);
  const lengths = [32, 64, min, max, 24, 16].filter((one) => one >= SHORTEST_KEY && one <= 128);
  const fit = [UUID, ...lengths.map((length) => '0a'.repeat(64).slice(0, length))].find(
    (key) => key.length >= min && key.length <= max && (pattern?.test(key) ?? true),
  );
  const length = fit === UUID ? undefined : fit?.length;
  return fit ? { in: place as Place['in'], name, length } : undefined;
}
