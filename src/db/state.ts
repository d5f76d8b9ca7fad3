import { InputError } from '../support/errors.js';
import type { Stamp } from '../nuget/stamp.js';
import type { Sql } from './database.js';

/** Which kind of Temporal runs this database's workflows. */
export type Driver = 'embedded' | 'external';

export interface CrawlerState {
  databaseId: string;
  source: string | null;
  driver: Driver | null;
  paused: boolean;
  indexStamp: Stamp | null;
  indexReadAt: Date | null;
  sweepCursor: number;
  sweepStartedAt: Date | null;
  sweepFinishedAt: Date | null;
  /** The start of the last sync that left nothing due. */
  syncedAt: Date | null;
  /** The last fault that stopped a workflow, until a later sync has run without one. */
  failure: string | null;
  failedAt: Date | null;
}

export async function readState(sql: Sql): Promise<CrawlerState> {
  const state = await sql.only<CrawlerState>(
    `SELECT database_id AS databaseId, source, driver, paused, index_stamp AS indexStamp, index_read_at AS indexReadAt,
            sweep_cursor AS sweepCursor, sweep_started_at AS sweepStartedAt, sweep_finished_at AS sweepFinishedAt,
            synced_at AS syncedAt, failure, failed_at AS failedAt
     FROM crawler_state`,
  );
  return { ...state, paused: Boolean(state.paused) };
}

/** Ties the database to its first source. Call it only once the source has answered, so that a typo binds nothing. */
export async function bindSource(sql: Sql, source: string): Promise<void> {
  await sql.run('UPDATE crawler_state SET source = ? WHERE source IS NULL', [source]);
  await requireSameSource(sql, source);
}

/** It reads only what every schema version has, so that it can come before an upgrade. */
export async function requireSameSource(sql: Sql, source: string): Promise<void> {
  const { bound } = await sql.only<{ bound: string | null }>('SELECT source AS bound FROM crawler_state');
  if (bound === null || bound === source) return;
  throw new InputError(
    `This database is a copy of ${bound}, not of ${source}. Use that source, or another database or home.`,
  );
}

export async function setDriver(sql: Sql, driver: Driver): Promise<void> {
  await sql.run('UPDATE crawler_state SET driver = ?', [driver]);
}

export async function setPaused(sql: Sql, paused: boolean): Promise<void> {
  await sql.run('UPDATE crawler_state SET paused = ?', [paused]);
}

/** MySQL's clock, which is the one that all workers share. */
export async function readClock(sql: Sql): Promise<Date> {
  return (await sql.only<{ now: Date }>('SELECT NOW(3) AS now')).now;
}
