import { readClock } from '../../db/state.js';
import { later, LONGEST_WAIT_MS } from './schedule.js';
import type { SourceKind } from '../sources.js';
import type { Database } from '../../db/database.js';
import { READY } from '../../db/migrations/002-licenses.js';
import { lockHosts, saveHosts } from './hosts.js';

/**
 * Makes failed lookups of these kinds due, and ends the waits of configured endpoints, as after a change of token. A
 * web host keeps its wait, up to the cap, since nothing on our side can have changed what it asked for.
 */
export async function retryLookupsNow(db: Database, kinds: SourceKind[]): Promise<void> {
  if (kinds.length === 0) return;
  const hosts = await db.rows<{ id: number }>(
    `SELECT id FROM frontier_host AS h WHERE kind IN (?) AND (last_error IS NOT NULL OR EXISTS (
       SELECT 1 FROM frontier_entry AS e WHERE e.host_id = h.id AND e.due_at > NOW(3) AND e.last_error IS NOT NULL))`,
    [kinds],
  );
  for (const { id } of hosts) {
    await db.transaction(async (tx) => {
      const locked = [...(await lockHosts(tx, [id])).values()];
      const now = await readClock(tx);
      await tx.run(
        `UPDATE frontier_entry SET due_at = ?
         WHERE host_id = ? AND due_at > ${READY} AND claim IS NULL AND last_error IS NOT NULL`,
        [now, id],
      );
      for (const host of locked) {
        const latest = later(now, host.kind === 'web' ? LONGEST_WAIT_MS : 0);
        if (host.lease === null && (host.kind !== 'web' || host.nextAt > latest)) host.nextAt = latest;
      }
      await saveHosts(tx, locked);
    });
  }
}
