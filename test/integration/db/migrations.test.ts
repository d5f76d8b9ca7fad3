import { describe, expect, it } from 'vitest';
import { generateEvents } from '../../../src/local/sample-feed/generated.js';
import { migrate, MIGRATIONS } from '../../../src/db/migrate.js';
import { bindSource } from '../../../src/db/state.js';
import { tablesMigration } from '../../../src/db/migrations/migration.js';
import { runCli } from '../../support/cli.js';
import { eventually, freshDatabaseUrl, openTestDatabase, setUpCrawler } from '../../support/crawler.js';

const CURRENT = MIGRATIONS.length;
const NEXT = tablesMigration(CURRENT + 1, { later_table: 'id INT PRIMARY KEY' });
const LATER_BUILD = [...MIGRATIONS, NEXT];

describe('migrations', () => {
  it('run once when two processes start at once', async () => {
    const env = { DATABASE_URL: freshDatabaseUrl() };
    const results = await Promise.all([1, 2].map(() => runCli(['migrate', '--json'], env)));
    expect(results).toMatchObject([{ code: 0 }, { code: 0 }]);
    expect(results.map(({ stdout }) => JSON.parse(stdout).from).sort()).toEqual([0, CURRENT]);
  });

  it('can be run again after an interruption in any of them', async () => {
    const db = await openTestDatabase();
    for (const [n, migration] of MIGRATIONS.entries()) {
      const cutShort = { ...migration, statements: [...migration.statements, 'SELECT no_such_column'] };
      await expect(migrate(db, { upgrade: true, migrations: MIGRATIONS.with(n, cutShort) })).rejects.toThrow(/no_such/);
    }
    expect(await migrate(db, { upgrade: false })).toEqual({ from: CURRENT - 1, to: CURRENT });
    expect(await db.rows('SELECT database_id FROM crawler_state')).toHaveLength(1);
  });

  it('say how far an upgrade is', async () => {
    const env = { DATABASE_URL: freshDatabaseUrl(), LOG_LEVEL: 'info' };
    const db = await openTestDatabase(env.DATABASE_URL);
    await migrate(db, { upgrade: true, migrations: MIGRATIONS.slice(0, 3) });
    await db.run(
      `INSERT INTO package_version (id, package_id, version_key, name, version, prerelease, listed)
       VALUES (50000, 1, 'k', 'A', '1.0.0', FALSE, TRUE)`,
    );
    const { code, stderr } = await runCli(['migrate'], env);
    expect(code, stderr).toBe(0);
    expect(stderr.match(/Migration [67] of.*/g)).toEqual([
      `Migration 6 of ${CURRENT}`,
      `Migration 7 of ${CURRENT}`,
      `Migration 7 of ${CURRENT}: 40% of the versions`,
      `Migration 7 of ${CURRENT}: 80% of the versions`,
    ]);
  });

  it("keep the types of 1.0's view columns", async ({ skip }) => {
    const db = await openTestDatabase();
    const { version } = await db.only<{ version: string }>('SELECT VERSION() AS version');
    skip(/^8\.0\.(19|20)\b/.test(version), 'These servers read a JSON null as the word, and get TEXT columns');
    const columns = () =>
      db.rows(
        `SELECT table_name, column_name, column_type, collation_name FROM information_schema.columns
         WHERE table_schema = DATABASE() AND table_name LIKE 'TB%' ORDER BY table_name, ordinal_position`,
      );
    await migrate(db, { upgrade: true, migrations: MIGRATIONS.slice(0, 3) });
    const released = await columns();
    await migrate(db, { upgrade: true });
    expect(released).not.toEqual([]);
    expect(await columns()).toEqual(released);
  });

  it('leave alone a table that they did not create', async () => {
    const url = freshDatabaseUrl();
    const db = await openTestDatabase(url);
    await db.run("CREATE TABLE TB_COMP_LIB_PRODUCT AS SELECT 'theirs' AS NAME");
    const { code, stderr } = await runCli(['migrate'], { DATABASE_URL: url });
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: .*TB_COMP_LIB_PRODUCT.* did not create.*\n$/)]);
    expect(await db.rows('SHOW TABLES')).toHaveLength(1);
    expect(await db.rows('SELECT * FROM TB_COMP_LIB_PRODUCT')).toEqual([{ NAME: 'theirs' }]);
  });

  it('upgrade an external database only when asked, and refuse a newer one', async () => {
    const env = { DATABASE_URL: freshDatabaseUrl() };
    const db = await openTestDatabase(env.DATABASE_URL);
    await migrate(db, { upgrade: true, migrations: MIGRATIONS.slice(0, -1) });
    expect(await runCli(['status'], env)).toMatchObject({ code: 1, stderr: expect.stringMatching(/crawler migrate/) });
    expect(await runCli(['migrate'], env)).toMatchObject({ code: 0 });
    expect(await runCli(['status'], env)).toMatchObject({ code: 0 });

    await migrate(db, { upgrade: true, migrations: LATER_BUILD });
    for (const command of ['status', 'migrate']) {
      const refusal = `error: The database has schema version ${CURRENT + 1}, and this build knows only up to ${CURRENT}.`;
      expect(await runCli([command], env)).toMatchObject({ code: 1, stderr: expect.stringContaining(refusal) });
    }
  });

  it('leave the copy of another source as it is', async () => {
    const env = { DATABASE_URL: freshDatabaseUrl() };
    const db = await openTestDatabase(env.DATABASE_URL);
    await migrate(db, { upgrade: true, migrations: MIGRATIONS.slice(0, 3) });
    await bindSource(db, 'http://127.0.0.1:1/ours.json');
    const migrateFor = (name: string) =>
      runCli(['migrate', '--json'], { ...env, NUGET_SOURCE: `http://127.0.0.1:1/${name}.json` });

    expect(await migrateFor('theirs')).toMatchObject({ code: 2, stderr: expect.stringMatching(/is a copy of .*ours/) });
    expect(JSON.parse((await migrateFor('ours')).stdout)).toMatchObject({ from: 3, to: CURRENT });
  });

  it('can be run between stopping and restarting the workers in mid-backfill', async () => {
    const crawler = await setUpCrawler(generateEvents({ leaves: 600, pageSize: 100 }));
    const { db, feed, client } = crawler;
    feed.intercept = ({ kind, path }) => kind === 'page' && path.endsWith('/page0.json');
    const worker = crawler.start('worker');
    await crawler.json(['schedule', 'create', '--trigger']);
    await eventually(async () => expect((await crawler.status()).pages.complete).toBe(5));
    expect(await worker.stop('SIGTERM')).toMatchObject({ code: 0 });
    const { runId } = await client.workflow.getHandle('nuget-sync').describe();

    // With the newest migration forgotten, the database is one that an earlier build left.
    await db.run('DELETE FROM schema_migration WHERE version = ?', [CURRENT]);
    await db.run('UPDATE schema_migration SET target_version = ?', [CURRENT - 1]);
    for (const name of MIGRATIONS.at(-1)!.creates) {
      await db.run(`DROP TABLE IF EXISTS ${name}`);
      await db.run(`DROP VIEW IF EXISTS ${name}`);
    }
    expect(await crawler.cli('worker')).toMatchObject({ code: 1, stderr: expect.stringMatching(/crawler migrate/) });
    expect(await crawler.json(['migrate'])).toEqual({ from: CURRENT - 1, to: CURRENT });

    feed.intercept = undefined;
    await crawler.startWorker();
    expect(await client.workflow.getHandle('nuget-sync', runId).result()).toMatchObject({ pagesCrawled: 6 });
    expect(await crawler.records()).toHaveLength(feed.finalState().length);
    expect(await crawler.json(['audit'])).toMatchObject({ gaps: [] });
  });
});
