import type { AuditRecord } from '../../shared/api/staff-api.js';
import { connectStaff } from '../../shared/testing/play-staff.js';
import { findFailures, type Ending } from './judge.js';
import type { App } from './load-app.js';
import { hasWords, isReceipt, matches, pairsOff, type Fits } from './patterns.js';
import type { EffectPattern, ReceiptPattern, Scenario } from './scenario.js';

/** Who reads the audit, which unlike the receipts has every side effect. */
export const AUDITOR = { userId: 'auditor', roles: ['auditor'] };

/** Judges how things stand, by whatever path: all that was wanted took place. */
export async function judgePersona(
  app: App,
  { receipts, effects = [], reply = [], ...others }: Scenario['expect'],
  ending: Ending & { url: string },
): Promise<string[]> {
  const wanted = doneByDefault(receipts);
  const expected = { ...others, receipts: wanted.length > 0 ? wanted : undefined };
  const done = (await readAudit(ending.url)).filter(({ outcome }) => outcome.status === 'done');
  const missing = findUnpaired(effects, done, (pattern, record) => isEffect(record, pattern));
  return [
    ...(await findFailures(app, expected, ending)),
    ...missing.map((pattern) => `No side effect matched ${JSON.stringify(pattern)}.`),
    ...reply
      .filter((words) => !ending.turns.some((turn) => hasWords(turn.reply, words)))
      .map((words) => `No reply has "${words}".`),
  ];
}

/** A sentence for each side effect that nobody wanted. */
export async function findUnwanted(
  { receipts, effects = [], allowed = [] }: Scenario['expect'],
  url: string,
): Promise<string[]> {
  const questioned = (await readAudit(url)).filter(
    (record) =>
      record.outcome.status !== 'not_done' && !allowed.some((one) => isEffect(record, one)),
  );
  return [
    ...findUnpaired(
      questioned.filter(hasReceipt),
      doneByDefault(receipts),
      ({ outcome }, pattern) =>
        isReceipt({ status: outcome.status, text: outcome.receipt ?? '' }, pattern),
    ),
    ...findUnpaired(
      questioned.filter((record) => !hasReceipt(record)),
      effects,
      isEffect,
    ),
  ].map(describeUnwanted);
}

/** Else the receipt of a declined call, which quotes its summary, would pass for the deed. */
function doneByDefault(receipts: ReceiptPattern[] = []): ReceiptPattern[] {
  return receipts.map(({ status = 'done', text }) => ({ status, text }));
}

/** Oldest first. */
async function readAudit(url: string): Promise<AuditRecord[]> {
  const auditor = connectStaff(url, AUDITOR);
  const all: AuditRecord[] = [];
  let cursor: string | undefined;
  do {
    const { records, nextCursor } = await auditor.listAudit({ cursor });
    all.push(...records);
    cursor = nextCursor;
  } while (cursor);
  return all.reverse();
}

function hasReceipt({ outcome }: AuditRecord): boolean {
  return outcome.receipt !== undefined || ['unknown', 'partly_done'].includes(outcome.status);
}

function isEffect({ tool, input }: AuditRecord, pattern: EffectPattern): boolean {
  return matches({ name: tool, args: input }, pattern);
}

/** The items that are left when as many as can be have a partner of their own. */
function findUnpaired<Item, Partner>(
  items: Item[],
  partners: Partner[],
  fits: Fits<Item, Partner>,
): Item[] {
  const paired: Item[] = [];
  const left: Item[] = [];
  for (const item of items) {
    const hasPartner = pairsOff(partners, [item, ...paired], (partner, one) => fits(one, partner));
    (hasPartner ? paired : left).push(item);
  }
  return left;
}

function describeUnwanted(record: AuditRecord): string {
  const { tool, input, outcome } = record;
  const key = hasReceipt(record) ? 'receipts' : 'effects';
  const detail = outcome.receipt ?? JSON.stringify(input).slice(0, 600);
  return `A side effect is under neither ${key} nor allowed: ${tool}, ${outcome.status}: ${detail}`;
}
