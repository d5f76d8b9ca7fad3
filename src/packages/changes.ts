import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { CHANGE_KINDS, type ChangeKind } from '../db/change-events.js';
import type { Context } from '../db/context.js';
import { outlastOutage } from '../db/outlast-outage.js';
import { MAX_ID_LENGTH } from '../nuget/id.js';
import { isAbort } from '../support/errors.js';
import { readChangeHead, readChanges, type Change, type ChangeSlice } from './change-feed.js';
import { CURSOR, FLAG, LIMIT, type SliceInput } from './input.js';
import { validated } from '../support/validated.js';

export interface ChangesInput extends SliceInput {
  kinds?: ChangeKind[];
  /** Ids, in any letter case, in which `*` stands for any text. */
  packages?: string[];
}

export interface AllChangesInput extends ChangesInput {
  /** Stops after this many events. By default there is no limit. */
  limit?: number;
  /** Waits for new events, and for MySQL if it goes away, until the signal aborts. */
  follow?: boolean;
}

const CHANGES_PER_READ = 2000;
const POLL_MS = 500;
const MOST_PATTERNS = 100;

export const KINDS = z.array(z.enum(CHANGE_KINDS)).min(1);
export const ID_PATTERN = z.string().trim().min(1).max(MAX_ID_LENGTH);
const CHANGES_INPUT = z.strictObject({
  kinds: KINDS.optional(),
  packages: z.array(ID_PATTERN).min(1).max(MOST_PATTERNS).optional(),
  after: CURSOR.default('0'),
  limit: LIMIT,
});
const ALL_CHANGES_INPUT = CHANGES_INPUT.extend({ limit: z.int().min(1).optional(), follow: FLAG });

/** The events after a cursor, oldest first. */
export async function changes({ db }: Pick<Context, 'db'>, input: ChangesInput = {}): Promise<ChangeSlice> {
  const { after, ...query } = validated(CHANGES_INPUT, input);
  return readChanges(db, { ...query, after: Number(after) });
}

/** The cursor of the newest event. */
export async function changeHead({ db }: Pick<Context, 'db'>): Promise<{ head: string }> {
  return { head: String(await readChangeHead(db)) };
}

/** Every event after a cursor, in parts. The signal is the ordinary end of following, and otherwise throws. */
export async function* allChanges(
  { db, log, signal }: Pick<Context, 'db' | 'log' | 'signal'>,
  input: AllChangesInput = {},
  isWanted: (change: Change) => boolean = () => true,
): AsyncGenerator<{ items: Change[] }> {
  const { kinds, packages, follow, ...range } = validated(ALL_CHANGES_INPUT, input);
  let { after, limit: left = Infinity } = range;
  const read = (): Promise<ChangeSlice> =>
    readChanges(db, { kinds, packages, after: Number(after), limit: CHANGES_PER_READ });
  while (left > 0 && !signal.aborted) {
    const slice = await (follow ? outlastOutage(log, signal, read).catch(unlessStopped) : read());
    if (!slice) return;
    const { next, head } = slice;
    const items = slice.items.filter(isWanted).slice(0, left);
    [after, left] = [next, left - items.length];
    if (items.length > 0) yield { items };
    if (next !== head) continue;
    if (!follow) return;
    await sleep(POLL_MS);
  }
  if (left > 0 && !follow) signal.throwIfAborted();
}

function unlessStopped(error: unknown): null {
  if (isAbort(error)) return null;
  throw error;
}
