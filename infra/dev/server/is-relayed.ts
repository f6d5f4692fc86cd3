import type { IncomingHttpHeaders } from 'node:http';

/** Those in which tunnels and proxies name their client, or the host that it asked for. */
const ORIGIN_HEADERS = [
  'x-forwarded-for',
  'x-forwarded-host',
  'x-original-host',
  'x-real-ip',
  'cf-connecting-ip',
];
const LOOPBACK = /^((::ffff:)?127(\.\d+){3}|localhost|\[::1\])(:\d+)?$|^::1$/i;

/** Whether a proxy says that a request is from another machine. A site's own dev server does not. */
export function isRelayed(headers: IncomingHttpHeaders): boolean {
  const named = [
    ...ORIGIN_HEADERS.flatMap((name) => headers[name]?.toString().split(',') ?? []),
    ...(headers.forwarded?.match(/(?<=\b(for|host)="?)[^",;]+/gi) ?? []),
  ];
  return named.some((place) => !LOOPBACK.test(place.trim()));
}
