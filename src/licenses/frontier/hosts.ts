import { chunks, distinctAscending, groupBy, mustGet } from '../../support/collections.js';
import { hostNameOf, partitionOf } from './partitions.js';
import type { SourceKind, SourceRef } from '../sources.js';
import type { Sql } from '../../db/database.js';
import { READY } from '../../db/migrations/002-licenses.js';

/** A row of `frontier_host`. Its entries change only while it is locked, and `saveHosts` then writes it back. */
export interface Host {
  id: number;
  kind: SourceKind;
  name: string;
  partition: number;
  /** Entries that have no reading yet. */
  backlog: number;
  /** Entries that wait only for their turn. */
  ready: number;
  /** When the first of the other entries falls due. */
  timerAt: Date | null;
  /** No request goes out before this. */
  nextAt: Date;
  /** Set while a fetcher has claimed it. */
  lease: string | null;
  crawlDelayMs: number;
  failures: number;
  lastError: string | null;
  quotaRemaining: number | null;
  quotaResetAt: Date | null;
}

export interface HostScope {
  kinds: readonly SourceKind[];
  partitions: readonly number[];
}

const COLUMNS: Record<keyof Host, string> = {
  id: 'id',
  kind: 'kind',
  name: 'name',
  partition: 'partition_number',
  backlog: 'backlog',
  ready: 'ready',
  timerAt: 'timer_at',
  nextAt: 'next_at',
  lease: 'claim',
  crawlDelayMs: 'crawl_delay_ms',
  failures: 'failures',
  lastError: 'last_error',
  quotaRemaining: 'quota_remaining',
  quotaResetAt: 'quota_reset_at',
};
const FIELDS = Object.keys(COLUMNS) as (keyof Host)[];
const SELECT_HOSTS = `SELECT ${FIELDS.map((field) => `${COLUMNS[field]} AS \`${field}\``).join()} FROM frontier_host`;
const HOSTS_PER_STATEMENT = 100;

/** Pairs each source with the id of its host, adding the hosts that are new. */
export async function assignHosts<Source extends SourceRef>(
  tx: Sql,
  sources: Source[],
): Promise<{ source: Source; hostId: number }[]> {
  const byHost = groupBy(sources, (source) => `${source.kind} ${hostNameOf(source)}`);
  const find = async (): Promise<Map<string, number>> => {
    const rows = await tx.forList<Pick<Host, 'id' | 'kind' | 'name'>>(
      'SELECT id, kind, name FROM frontier_host WHERE name IN (?)',
      [[...byHost.values()].map(([source]) => hostNameOf(source))],
    );
    return new Map(rows.map(({ id, kind, name }) => [`${kind} ${name}`, id]));
  };
  const known = await find();
  const fresh = [...byHost.keys()].filter((key) => !known.has(key)).sort();
  const rows = fresh.map(async (key) => {
    const [source] = mustGet(byHost, key);
    return [source.kind, hostNameOf(source), await partitionOf(source)];
  });
  await tx.insert('INSERT IGNORE INTO frontier_host (kind, name, partition_number)', await Promise.all(rows));
  const ids = fresh.length > 0 ? await find() : known;
  return [...byHost].flatMap(([key, same]) => same.map((source) => ({ source, hostId: mustGet(ids, key) })));
}

export async function lockHosts(tx: Sql, ids: number[]): Promise<Map<number, Host>> {
  if (ids.length === 0) return new Map();
  const hosts = await tx.rows<Host>(`${SELECT_HOSTS} FORCE INDEX (PRIMARY) WHERE id IN (?) FOR UPDATE`, [
    distinctAscending(ids),
  ]);
  return new Map(hosts.map((host) => [host.id, host]));
}

/** Locks hosts that may be asked now and have something to be asked, and that nobody else is looking at. */
export async function lockDueHosts(tx: Sql, scope: HostScope, now: Date, limit: number): Promise<Host[]> {
  // They are found without locks first: a locking read of this index would deadlock with updates to it.
  const due = await tx.rows<{ id: number }>(
    `SELECT id FROM frontier_host FORCE INDEX (by_due)
     WHERE kind IN (?) AND partition_number IN (?) AND due_at <= ? ORDER BY kind = 'web', due_at LIMIT ?`,
    [[...scope.kinds], [...scope.partitions], now, limit],
  );
  if (due.length === 0) return [];
  return tx.rows(`${SELECT_HOSTS} FORCE INDEX (PRIMARY) WHERE id IN (?) AND due_at <= ? FOR UPDATE SKIP LOCKED`, [
    due.map(({ id }) => id),
    now,
  ]);
}

export async function saveHosts(tx: Sql, hosts: Host[]): Promise<void> {
  const timers = await forEachHost<{ id: number; timerAt: Date | null }>(
    tx,
    hosts,
    ({ id }) => `SELECT ${id} AS id, MIN(due_at) AS timerAt FROM frontier_entry
                 WHERE host_id = ${id} AND due_at > ${READY}`,
  );
  const timerOf = new Map(timers.map(({ id, timerAt }) => [id, timerAt]));
  const columns = Object.values(COLUMNS);
  const changing = columns.slice(columns.indexOf('backlog'));
  await tx.insert(
    `INSERT INTO frontier_host (${columns.join(', ')})`,
    hosts.map((host) => FIELDS.map((field) => (field === 'timerAt' ? (timerOf.get(host.id) ?? null) : host[field]))),
    `AS fresh ON DUPLICATE KEY UPDATE ${changing.map((column) => `${column} = fresh.${column}`).join(', ')}`,
  );
}

/** One query per host, sent together. MySQL reads just the head of an index only when the host's id is a constant. */
export async function forEachHost<Row>(sql: Sql, hosts: Host[], queryOf: (host: Host) => string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const some of chunks(hosts, HOSTS_PER_STATEMENT)) {
    rows.push(...(await sql.rows<Row>(some.map((host) => `(${queryOf(host)})`).join(' UNION ALL '))));
  }
  return rows;
}
