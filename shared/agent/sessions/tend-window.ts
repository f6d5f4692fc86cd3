import type { Logged } from '../conversation/entry.js';
import { packId, repack } from '../conversation/packs.js';
import type { SessionWriter } from './session-writer.js';

/** At the end of a turn, leaves the window cheap for the next instance to read. */
export function tendWindow(writer: SessionWriter, entries: readonly Logged[]): void {
  const { packs } = writer.database;
  // What has expired would otherwise be looked for in every turn.
  const { window } = writer.session;
  const start = Math.max(window.start, entries[0]?.sequence ?? 0);
  writer.update({ window: { ...window, start } });

  const repacking = repack(writer.session, entries);
  if (!repacking) return;
  writer.update({ packs: JSON.stringify(repacking.places) });
  for (const place of repacking.dropped)
    writer.write(packs.delete(packId(writer.sessionId, place)));
  for (const pack of repacking.written) {
    const expiresAt = new Date(pack.expiresAt);
    const document = { ...writer.belongings(), expiresAt, entries: pack.entries };
    writer.write(packs.set(packId(writer.sessionId, pack), document));
  }
}
