import { createHash, randomUUID } from 'node:crypto';
import { foldSpelling, isRecord } from '../../values/json.js';
import type { Values } from '../operation.js';
import { encodeMultipart, encodePairs, toPairs, toText, type Pair } from './encode.js';
import type { Api, Credential, Endpoint, Place } from './endpoint.js';

export interface HttpRequest {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body?: string;
  /** The credentials, in each form in which they are sent. */
  secrets: string[];
}

type Supplied = Place & { value: string; secrets?: string[] };

/** It throws for arguments that could not be sent as they are meant. */
export function writeRequest(
  endpoint: Api & Endpoint,
  args: Values,
  { base, token, key = randomUUID() }: { base: URL; token?: string; key?: string },
): HttpRequest {
  const { request, names = {}, idempotencyKey } = endpoint;
  const supplied: Supplied[] = [
    ...(token ? chooseCredentials(endpoint, token).flatMap((one) => present(one, token)) : []),
    ...(idempotencyKey ? [{ ...idempotencyKey, value: shapeKey(key, endpoint) }] : []),
  ];
  const suppliedIn = (place: Place['in']): Pair[] =>
    supplied.filter((one) => one.in === place).map(({ name, value }) => [name, value]);

  const [method = '', path = '', fixedQuery] = request.split(/[ ?]/);
  const url = new URL(base);
  url.pathname = url.pathname.replace(/\/$/, '') + fillPath(path, args);
  const query = encodePairs(writeQuery(endpoint, args, suppliedIn('query')));
  url.search = [url.search.slice(1), fixedQuery, query].filter(Boolean).join('&');

  const body = writeBody(endpoint, args.body, suppliedIn('body'));
  const cookies = suppliedIn('cookie').map((pair) => pair.join('='));
  const headers: Pair[] = [
    ['accept', 'application/json, */*;q=0.5'],
    ['user-agent', 'surehand'],
    ['content-type', body?.type ?? ''],
    ['cookie', cookies.join('; ')],
    ...(endpoint.headers ?? []).map((name): Pair => [names[name] ?? name, toText(args[name])]),
    ...suppliedIn('header'),
  ];
  const [unfit] = headers.find(([, text]) => /[^\x20-\x7e]/.test(text)) ?? [];
  if (unfit) throw new Error(`The header ${unfit} takes only printable ASCII.`);
  return {
    method,
    url,
    headers: toRecord(headers.filter(([, text]) => text)),
    body: body?.text,
    secrets: supplied.flatMap(({ secrets = [] }) => secrets),
  };
}

function toRecord(pairs: Pair[]): Record<string, string> {
  return Object.fromEntries(pairs.map(([name, text]) => [name, text]));
}

/** Some servers decode a path before they resolve it, so escaping the slashes of `../x` is not enough. */
function fillPath(path: string, args: Values): string {
  return path.replace(/\{(\w+)\}/g, (_, name: string) => {
    const text = toText(args[name]);
    if (!text.trim() || /(^|[/\\]|%2f|%5c)(\.|%2e){1,2}($|[/\\;]|%2f|%5c)/i.test(text))
      throw new Error(`"${name}" is one segment of a path, so it cannot be empty, "." or "..".`);
    return encodeURIComponent(text);
  });
}

function writeQuery(endpoint: Endpoint, args: Values, supplied: Pair[]): Pair[] {
  const { query = [], names = {}, styles = {} } = endpoint;
  const taken = [...query.map((name) => names[name] ?? name), ...supplied.map(([name]) => name)];
  const pairs = query.flatMap((name) => {
    const value = args[name] ?? undefined;
    const keys = styles[name] === 'spread' && isRecord(value) ? Object.keys(value) : [];
    const rival = keys.find((key) => taken.some((other) => other !== name && isAlike(key, other)));
    if (rival) throw new Error(`"${name}" cannot have the key "${rival}".`);
    return toPairs(names[name] ?? name, value, styles[name]);
  });
  return [...pairs, ...supplied];
}

/** Whether a service might read a key as this parameter. */
export function isAlike(key: string, name: string): boolean {
  return key === name || foldSpelling(key.replace(/[[.].*/s, '')) === foldSpelling(name);
}

function writeBody(
  { body: type, styles = {} }: Endpoint,
  given: unknown,
  supplied: Pair[],
): { type: string; text: string } | undefined {
  const body = supplied.length > 0 ? { ...(given as Values), ...toRecord(supplied) } : given;
  if (!type || body === undefined) return undefined;
  if (type.includes('json')) return { type, text: JSON.stringify(body) };
  if (type.startsWith('text/')) return { type, text: toText(body) };
  const pairs = Object.entries(body ?? {}).flatMap(([name, value]) =>
    toPairs(name, value, styles[`body.${name}`]),
  );
  return type.startsWith('multipart/')
    ? encodeMultipart(pairs)
    : { type, text: encodePairs(pairs) };
}

/** Where there is a choice, a credential such as `user:password` goes by basic authentication. */
function chooseCredentials({ auth }: Api, token: string): Credential[] {
  return auth.find((way) => way.includes('basic') === token.includes(':')) ?? auth[0] ?? [];
}

function present(credential: Credential, token: string): Supplied[] {
  if (typeof credential === 'object') {
    const value = credential.variable ? process.env[credential.variable] : token;
    return value ? [{ ...credential, value, secrets: [value] }] : [];
  }
  const pair = Buffer.from(token.includes(':') ? token : `${token}:`).toString('base64');
  const value = credential === 'basic' ? `Basic ${pair}` : `Bearer ${token}`;
  const password = token.slice(token.indexOf(':') + 1);
  return [{ in: 'header', name: 'authorization', value, secrets: [pair, token, password] }];
}

/** The same for each attempt, and another for each operation that one handler calls. */
function shapeKey(key: string, { request, idempotencyKey }: Endpoint): string {
  const digits = createHash('sha512').update(`${request}\n${key}`).digest('hex');
  if (idempotencyKey?.length) return digits.slice(0, idempotencyKey.length);
  return digits.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}
