import type { Database, Sql } from '../../db/database.js';
import { relabelQueued } from '../labels/relabel.js';
import { readClock, readState } from '../../db/state.js';
import { leaseEntries } from '../frontier/claim.js';
import type { Clock, Frontier, Settlement } from '../lookup.js';
import { commitSettlements } from '../frontier/settle.js';

/** Without a clock it uses MySQL's, which all workers share. */
export function createFrontier(db: Database, clock?: Clock): Frontier {
  const timeOf = (sql: Sql): Promise<Date> => (clock ? Promise.resolve(new Date(clock())) : readClock(sql));
  const settle = async (settlements: Settlement[], asked: boolean): Promise<number> => {
    if (settlements.length === 0) return 0;
    const held = await commitSettlements(db, settlements, { timeOf, asked });
    await relabelQueued(db);
    return held;
  };
  return {
    async claim(request) {
      while (request.kinds.length > 0 && !(await readState(db)).paused) {
        const { claims, forbidden } = await db.transaction(async (tx) => leaseEntries(tx, request, await timeOf(tx)));
        const outcome = { type: 'unreachable', reason: 'robots.txt does not allow it' } as const;
        const refusals = forbidden.map((claim) => ({ claim, outcome, url: claim.locator }));
        await settle(refusals, false);
        if (claims.length > 0 || forbidden.length === 0) return claims;
      }
      return [];
    },
    settle: (settlements) => settle(settlements, true),
  };
}
