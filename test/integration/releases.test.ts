import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startSampleFeed } from '../../src/local/sample-feed/server.js';
import { jsonLines, runCli } from '../support/cli.js';
import { freshDatabaseUrl, openTestDatabase, scratchFolder, setUpCrawler } from '../support/crawler.js';
import { push } from '../support/events.js';

const RELEASES = fileURLToPath(new URL('../fixtures/releases', import.meta.url));
const releases = readdirSync(RELEASES);
const read = (...path: string[]) => readFileSync(join(RELEASES, ...path), 'utf8');
const historiesOf = (release: string) =>
  readdirSync(join(RELEASES, release, 'histories')).map((file) => join(RELEASES, release, 'histories', file));

describe.each(releases)('what release %s stored', (release) => {
  it('opens whole, and its backfill can be finished', async () => {
    const { origin, events, reads } = JSON.parse(read(release, 'release.json'));
    const feed = await startSampleFeed(events, { proxyFor: origin });
    onTestFinished(() => feed.close());
    const databaseUrl = freshDatabaseUrl();
    const db = await openTestDatabase(databaseUrl);
    for (const statement of read(release, 'database.sql').trim().split('\n')) await db.run(statement);
    const { env } = await setUpCrawler();
    const cli = async (...args: string[]) => {
      const settings = { ...env, DATABASE_URL: databaseUrl, NUGET_SOURCE: undefined, HTTP_PROXY: feed.origin };
      const { code, stdout, stderr } = await runCli([...args, '--json'], settings);
      expect([0, 3], stderr).toContain(code);
      return jsonLines(stdout);
    };

    await cli('migrate');
    // A later build may add fields, and may not change or drop any.
    for (const { args, lines } of reads) expect(await cli(...args), args.join(' ')).toMatchObject(lines);
    expect(await db.rows("SELECT LATEST_VERSION FROM TB_COMP_LIB_PRODUCT WHERE PRODUCT_KEY = 'sample.json'")).toEqual([
      { LATEST_VERSION: '2.0.0-beta.1' },
    ]);

    expect(await cli('audit', '--repair', '--deep', '--packages', 'all')).toMatchObject([{ gaps: [] }]);
    expect(await cli('export', '--include-deleted')).toHaveLength(feed.finalState().length);
  });

  it('replays in this build', async () => {
    const { code, stdout, stderr } = await runCli(['replay', ...historiesOf(release), '--json']);
    expect(code, stdout + stderr).toBe(0);
    expect(JSON.parse(stdout).histories).toMatchObject(historiesOf(release).map(() => ({ error: null })));
  });
});

describe('replay', () => {
  it('has a recorded history of every workflow type', () => {
    const index = readFileSync(new URL('../../src/workflows/index.ts', import.meta.url), 'utf8');
    const types = [...index.matchAll(/export \{ (\w+) \}/g)].map(([, type]) => type);
    const recorded = releases.flatMap(historiesOf).map((file) => /(\w+)-\d+\.json$/.exec(file)![1]);
    expect([...new Set(recorded)].sort()).toEqual(types.sort());
  });

  it('exits 3 for a history in which the workflow decided otherwise, and 2 for a file that is none', async () => {
    const [changed, other] = ['changed.json', 'other.json'].map((name) => join(scratchFolder(), name));
    writeFileSync(changed, read(releases[0], 'histories/crawlPage-1.json').replace('"startPage"', '"startAnother"'));
    writeFileSync(other, '{"name":"not a history"}');
    expect(await runCli(['replay', changed])).toMatchObject({ code: 3, stdout: expect.stringMatching(/startAnother/) });
    expect(await runCli(['replay', other])).toMatchObject({ code: 2, stderr: expect.stringMatching(/other\.json/) });
  });

  it("takes histories from the server, by id or all of this database's", async () => {
    const crawler = await setUpCrawler([push('A', '1.0.0', 1)]);
    await crawler.sync();
    expect(await crawler.json(['replay', 'nuget-page-0'])).toMatchObject({ histories: [{ error: null }] });
    const { histories } = await crawler.json(['replay']);
    expect(histories.map(({ workflowId }) => workflowId)).toEqual(
      expect.arrayContaining(['nuget-resync', 'nuget-page-0', 'nuget-page-0-sort']),
    );
  });
});
