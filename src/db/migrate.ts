import { hash } from 'node:crypto';
import { ExplainedError } from '../support/errors.js';
import type { Log } from '../support/log.js';
import type { Database, Sql } from './database.js';
import { catalogSchema } from './migrations/001-catalog.js';
import { licenseSchema } from './migrations/002-licenses.js';
import { compatibilityViews } from './migrations/003-views.js';
import { freshnessSchema } from './migrations/004-freshness.js';
import { viewJoins } from './migrations/005-view-joins.js';
import { workerWidths } from './migrations/006-widths.js';
import { advisorySchema } from './migrations/007-advisories.js';
import { licenseHints } from './migrations/008-license-hints.js';
import { analystSchema } from './migrations/009-analysts.js';
import { curationSchema } from './migrations/010-curation.js';
import { licenseSources } from './migrations/011-license-sources.js';
import { syncHealth } from './migrations/012-sync-health.js';
import { createTable, type Migration } from './migrations/migration.js';
import { requireSameSource } from './state.js';

export const MIGRATIONS: readonly Migration[] = [
  catalogSchema,
  licenseSchema,
  compatibilityViews,
  freshnessSchema,
  viewJoins,
  workerWidths,
  advisorySchema,
  licenseHints,
  analystSchema,
  curationSchema,
  licenseSources,
  syncHealth,
];

const JOURNAL = 'schema_migration';
const JOURNAL_COLUMNS = 'version INT PRIMARY KEY, target_version INT NOT NULL, finished_at DATETIME(3)';

export interface SchemaChange {
  from: number;
  to: number;
}

interface Journal {
  /** The newest migration that has been started, and so has reserved its names. */
  started: number;
  finished: number;
  /** True once the first set-up has run to its end. Until then the database is as good as empty. */
  inUse: boolean;
}

interface MigrateOptions {
  /** Without it, only a database that is not yet in use is set up. */
  upgrade: boolean;
  /** The copy of another source is refused untouched, since an upgrade cannot be undone. */
  source?: string;
  migrations?: readonly Migration[];
}

/** Brings the schema to this build's version. */
export async function migrate(db: Database, options: MigrateOptions): Promise<SchemaChange> {
  const { upgrade, source, migrations = MIGRATIONS } = options;
  const to = migrations.length;
  const isCurrent = (journal: Journal): boolean => {
    requireCompatible(journal, to, upgrade);
    return journal.finished === to;
  };
  const found = await readJournal(db);
  const wasCurrent = isCurrent(found);
  if (found.inUse && source !== undefined) await requireSameSource(db, source);
  if (wasCurrent) return { from: to, to };
  const { log } = db.pool.options;
  // The session ends with the work, or when this process freezes, and the lock goes with it.
  return db.longRunning('migrate the schema').session(async (sql) => {
    await takeLock(sql, log);
    const journal = await readJournal(sql);
    if (!isCurrent(journal)) {
      const progressLog = journal.inUse ? log : undefined;
      progressLog?.info(`Migrating the schema to version ${to}. On a large database this may take long.`);
      await applyMissing(sql, journal, migrations, progressLog);
    }
    return { from: journal.finished, to };
  });
}

/** Waits for as long as the holder is at work. Each try is short, so that a waiter that has frozen is not given the lock. */
async function takeLock(sql: Sql, log: Log | undefined): Promise<void> {
  const query = 'SELECT GET_LOCK(?, @@innodb_lock_wait_timeout) AS isTaken, IS_USED_LOCK(?) AS holder';
  const name = await lockName(sql);
  for (;;) {
    const { isTaken, holder } = await sql.only<Record<'isTaken' | 'holder', number | null>>(query, [name, name]);
    if (isTaken === 1) return;
    if (holder !== null) log?.info(`Waiting for another process to migrate the schema, in MySQL's session ${holder}.`);
  }
}

/** Every release must use this name, to exclude the others. It is hashed here because MySQL 9.6 has no MD5(). */
async function lockName(sql: Sql): Promise<string> {
  const { name } = await sql.only<{ name: string }>('SELECT DATABASE() AS name');
  return `nuget-crawler:${hash('md5', name)}`;
}

function requireCompatible({ started, finished, inUse }: Journal, known: number, upgrade: boolean): void {
  if (started > known) {
    throw new ExplainedError(
      `The database has schema version ${started}, and this build knows only up to ${known}. Upgrade nuget-crawler.`,
    );
  }
  if (finished < known && inUse && !upgrade) {
    throw new ExplainedError(
      `The database has schema version ${finished}, and this build needs ${known}. ` +
        'Stop the workers and run `nuget-crawler migrate`.',
    );
  }
}

async function readJournal(sql: Sql): Promise<Journal> {
  const [table] = await findTables(sql, [JOURNAL]);
  if (!table) return { started: 0, finished: 0, inUse: false };
  if (table.comment !== 'nuget-crawler') throw foreignTables([table]);
  const { started, finished, firstTarget } = await sql.only<{ started: number; finished: number; firstTarget: number }>(
    `SELECT COALESCE(MAX(version), 0) AS started, COUNT(finished_at) AS finished,
            COALESCE(MIN(target_version), 1) AS firstTarget
     FROM ${JOURNAL}`,
  );
  return { started, finished, inUse: finished >= firstTarget };
}

async function applyMissing(
  sql: Sql,
  journal: Journal,
  migrations: readonly Migration[],
  log: Log | undefined,
): Promise<void> {
  const unclaimed = migrations.slice(journal.started).flatMap((migration) => migration.creates);
  const inTheWay = await findTables(sql, unclaimed);
  if (inTheWay.length > 0) throw foreignTables(inTheWay);
  await sql.run(createTable(JOURNAL, JOURNAL_COLUMNS));
  for (const { version, statements, fill } of migrations.slice(journal.finished)) {
    await sql.run(`INSERT IGNORE INTO ${JOURNAL} (version, target_version) VALUES (?, ?)`, [
      version,
      migrations.length,
    ]);
    const step = `Migration ${version} of ${migrations.length}`;
    log?.info(step);
    for (const statement of statements) await sql.run(statement);
    let tenthsDone = 0;
    await fill?.(sql, (share) => {
      if (Math.floor(share * 10) === tenthsDone) return;
      tenthsDone = Math.floor(share * 10);
      log?.info(`${step}: ${tenthsDone * 10}% of the versions`);
    });
    await sql.run(`UPDATE ${JOURNAL} SET finished_at = NOW(3) WHERE version = ?`, [version]);
  }
}

async function findTables(sql: Sql, names: string[]): Promise<{ name: string; comment: string }[]> {
  if (names.length === 0) return [];
  return sql.rows(
    `SELECT table_name AS name, table_comment AS comment FROM information_schema.tables
     WHERE table_schema = DATABASE() AND LOWER(table_name) IN (?)`,
    [names.map((name) => name.toLowerCase())],
  );
}

function foreignTables(tables: { name: string }[]): ExplainedError {
  return new ExplainedError(
    `The database already has ${tables.map((table) => table.name).join(', ')}, which nuget-crawler did not create ` +
      'and will not touch. Name a database of its own in DATABASE_URL.',
  );
}
