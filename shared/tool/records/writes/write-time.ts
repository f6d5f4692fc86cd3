import type { HandlerContext } from '../../definition/tool-definition.js';

const INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d{1,3})?)?(Z|[+-]\d\d:\d\d)$/;

/**
 * A moment in the user's zone, or nothing for any other value. A day is held as midnight in UTC,
 * so only `given`, which is what the model wrote for the field, tells it from that moment.
 */
export function writeTime(
  value: unknown,
  given: unknown,
  { locale, timeZone }: Pick<HandlerContext, 'locale' | 'timeZone'>,
): string | undefined {
  const time = value instanceof Date ? value : readInstant(value);
  if (!time) return undefined;
  const [day, clock] = time.toISOString().split('T');
  if (value === time && clock === '00:00:00.000Z' && isGivenAsDay(time, given)) return day;
  return new Intl.DateTimeFormat(locale, {
    ...({ year: 'numeric', month: 'short', day: 'numeric' } as const),
    ...({ hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const),
    ...(time.getTime() % 60_000 !== 0 && { second: '2-digit' }),
    ...(time.getTime() % 1000 !== 0 && { fractionalSecondDigits: 3 }),
    timeZone,
    timeZoneName: 'short',
  }).format(time);
}

function readInstant(value: unknown): Date | undefined {
  if (typeof value !== 'string' || !INSTANT.test(value)) return undefined;
  return Number.isNaN(Date.parse(value)) ? undefined : new Date(value);
}

function isGivenAsDay(time: Date, given: unknown): boolean {
  const texts = JSON.stringify(given ?? null).split('"');
  return (
    texts.some((text) => /^\d{4}-\d\d-\d\d$/.test(text)) &&
    !texts.some((text) => readInstant(text)?.getTime() === time.getTime())
  );
}
