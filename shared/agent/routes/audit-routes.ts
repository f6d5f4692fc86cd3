import { auditQuery } from '../../api/requests.js';
import type { AuditPage, AuditRecord } from '../../api/staff-api.js';
import { HttpProblem } from '../../http/problem.js';
import type { Filter } from '../../store/store.js';
import { mayCall } from '../../tool/protocol/manifest.js';
import { auditId } from '../actions/audit-view.js';
import type { Settings } from '../settings.js';
import { hasExpired, type Database } from '../storage/database.js';
import { ownerOf } from '../storage/ids.js';
import { readCursor } from './read-messages.js';
import type { Routes } from './route.js';

export function auditRoutes(database: Database, { audit }: Settings): Routes<'GET /audit'> {
  return {
    async 'GET /audit'({ identity }, { query, readQuery }) {
      if (!audit) {
        const detail =
          "This agent keeps no audit. Give it the option audit: { roles: ['auditor'] }.";
        throw new HttpProblem(404, 'audit_not_kept', detail);
      }
      if (!mayCall(audit, identity)) {
        throw new HttpProblem(403, 'not_an_auditor', 'None of your roles may read the audit.');
      }

      // A filter that was dropped in silence would pass other records off as its matches.
      const data = readQuery(auditQuery);
      const [cursor] = readCursor(query, /^([0-9a-f]{32})$/);
      const [since, until] = [data.since, data.until].map((time) =>
        time ? Date.parse(time) : undefined,
      );
      return { status: 200, body: await readAudit(database, { ...data, since, until, cursor }) };
    },
  };
}

const PAGE = { records: 50, characters: 2_000_000 };

interface AuditFilter {
  userId?: string;
  tool?: string;
  /** In milliseconds. The first is included, and the second is not. */
  since?: number;
  until?: number;
  cursor?: string;
}

async function readAudit(
  { audit }: Database,
  { userId, tool, since = 0, until, cursor }: AuditFilter,
): Promise<AuditPage> {
  const where: Filter<'owner' | 'tool'>[] = [];
  if (userId !== undefined) where.push(['owner', '==', ownerOf(userId)]);
  if (tool !== undefined) where.push(['tool', '==', tool]);
  const starts = [cursor, until === undefined ? undefined : lastIdAt(until)];
  const start = starts
    .filter((id) => id !== undefined)
    .sort()
    .at(-1);
  const found = await audit.query({
    where,
    after: start === undefined ? undefined : { id: start },
    limit: PAGE.records + 1,
  });

  const records: AuditRecord[] = [];
  let characters = 0;
  for (const [index, { id, data }] of found.entries()) {
    if (id > lastIdAt(since)) break;
    if (index === PAGE.records || characters > PAGE.characters) {
      return { records, nextCursor: found[index - 1]?.id };
    }
    if (hasExpired(data)) continue;
    records.push(JSON.parse(data.record) as AuditRecord);
    characters += data.record.length;
  }
  return { records };
}

/** Every record of that time or later sorts before this. */
function lastIdAt(time: number): string {
  return auditId(Math.max(0, time), 'g');
}
