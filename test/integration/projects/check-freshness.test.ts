import { describe, expect, it } from 'vitest';
import { parseStamp } from '../../../src/nuget/stamp.js';
import { CLI, startProgram } from '../../support/cli.js';
import { saved } from '../../support/crawled-once.js';
import { setUpCrawler } from '../../support/crawler.js';
import { ADVISORY, at, push, remove } from '../../support/events.js';
import { refuse } from '../../support/faults.js';

const kindsIn = ({ packages }) => packages.map(({ findings }) => findings.map(({ kind }) => kind).join());

describe('check', () => {
  it('calls a version stale while a newer commit of it is a dead letter or pending', async () => {
    const crawler = await setUpCrawler([
      push('A', '1.0.0', 1),
      push('A', '2.0.0', 2),
      push('B', '1.0.0', 3),
      push('C', '1.0.0', 4),
    ]);
    await crawler.sync();
    const dead = [push('A', '1.0.0', 10, 0, ADVISORY), push('C', '2.0.0', 11), push('A', '2.0.0', 0)];
    crawler.feed.publish([...dead, push('B', '1.0.0', 20, 0, ADVISORY)]);
    const urls = dead.map(crawler.feed.leafUrl);
    crawler.feed.intercept = refuse(404, ({ path }) => urls.includes(crawler.feed.origin + path));
    await crawler.sync({ until: parseStamp(at(15))! });

    const file = saved('A 1.0.0\nA 2.0.0\nB 1.0.0\nC 1.0.0\nC');
    const report = await crawler.json(['check', file], 3);
    expect(kindsIn(report)).toEqual(['stale', '', 'stale', '', 'stale']);
    expect(report.packages[0].findings[0].message).toBe('a newer commit is not stored: it is a dead letter (HTTP 404)');
    expect(report.warnings).toContainEqual(expect.stringMatching(/^The copy has .*failures, so this answer/));
    const { warnings } = await crawler.json(['check', file, '--fail-on', 'vulnerable']);
    expect(warnings).toContainEqual(expect.stringMatching(/^3 packages are stale.*Add stale to --fail-on/));
    expect(report.warnings).not.toContainEqual(expect.stringContaining('--fail-on'));
    expect((await crawler.cli('show', 'A', '1.0.0')).stderr).toContain('A 1.0.0 is stale');

    crawler.feed.intercept = undefined;
    expect(kindsIn(await crawler.json(['check', file, '--refresh', '--no-worker'], 3))).toEqual([
      'vulnerable',
      '',
      'vulnerable',
      '',
      '',
    ]);
  });

  it('fails under any --fail-on but none when nothing could be looked up', async () => {
    const crawler = await setUpCrawler();
    const file = saved('A 1.0.0');
    expect(await crawler.json(['check', file, '--fail-on', 'vulnerable'], 3)).toMatchObject({
      failedOn: ['nothing-found'],
      asOf: null,
    });
    await crawler.json(['check', file, '--fail-on', 'none']);
  });

  it('says how old the copy is, and holds it to --max-age', async () => {
    const crawler = await setUpCrawler([push('Old', '1.0.0', 1), push('A', '1.0.0', 10, 1), push('B', '1.0.0', 11, 1)]);
    const [one, both] = [saved('A 1.0.0'), saved('A 1.0.0\nB 1.0.0')];
    await crawler.sync({ since: parseStamp(at(10))! });
    expect(await crawler.json(['check', one, '--max-age', '24h'], 3)).toMatchObject({ asOf: null, failedOn: ['age'] });

    const before = new Date();
    await crawler.sync();
    const { asOf, warnings } = await crawler.json(['check', one, '--max-age', '24h']);
    expect([new Date(asOf) >= before, warnings]).toEqual([true, []]);

    await crawler.db.run("UPDATE crawler_state SET synced_at = '2024-02-02'");
    expect(await crawler.cli('check', one)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('over a day old'),
    });
    await crawler.json(['check', one, '--refresh', '--max-age', '1h', '--no-worker']);
    expect(await crawler.json(['check', both, '--max-age', '1h'], 3)).toMatchObject({
      asOf: '2024-02-02T00:00:00.000Z',
    });
  });

  it('binds an empty database with --fetch, says when that uses old rows, and finds news with --refresh', async () => {
    const crawler = await setUpCrawler([
      push('A', '1.0.0', 1),
      push('A', '0.9.0', 2),
      push('B', '1.0.0', 3),
      push('C', '1.0.0', 4),
    ]);
    await crawler.startWorker();
    const check = ['check', saved('A 1.0.0\nB 1.0.0\nC 1.0.0'), '--no-worker'];
    expect(await crawler.json([...check, '--fetch', '--max-age', '1h'])).toMatchObject({ warnings: [] });
    expect(await crawler.status()).toMatchObject({ source: crawler.feed.source });

    crawler.feed.publish([push('A', '1.0.0', 10, 0, ADVISORY), remove('B', '1.0.0', 11)]);
    expect((await crawler.json([...check, '--fetch'])).warnings).toEqual([
      expect.stringMatching(/already here for 3 packages/),
    ]);
    const fetchedBefore = crawler.feed.requests.leaf;
    expect(kindsIn(await crawler.json([...check, '--refresh'], 3))).toEqual(['vulnerable', 'deleted', '']);
    expect(crawler.feed.requests.leaf - fetchedBefore).toBe(1);

    crawler.feed.intercept = refuse(404, ({ path }) => path.startsWith('/registration/c/'));
    expect(kindsIn(await crawler.json([...check, '--refresh'], 3))).toEqual(['vulnerable', 'deleted', 'stale']);
  });

  it('names the file of each finding, warns of rules that cannot bite, and keeps its verdict in a closed pipe', async () => {
    const crawler = await setUpCrawler([
      push('A', '1.0.0', 1, 0, ADVISORY),
      push('B', '1.0.0', 2, 0, { licenseExpression: undefined }),
    ]);
    await crawler.sync();
    const [bad, good] = [saved('A 1.0.0'), saved('B 1.0.0')];
    const { stdout, stderr } = await crawler.cli('check', bad, good, '--deny', 'MIT', '--fail-on', 'vulnerable');
    expect(stdout.split('\n').find((line) => line.includes('high severity'))).toContain(`in ${bad}`);
    expect(stderr).toMatch(/leaves out license.*\n.*1 license is not identified/);
    expect((await crawler.cli('check', good, '--fail-on', 'license')).stderr).toContain('no license can fail');
    expect((await crawler.cli('check', good, '--fail-on', 'any')).stderr).not.toContain('no license can fail');

    const pipeline = ['-c', 'set -o pipefail; "$@" | true', 'bash', process.execPath, CLI, 'check', bad];
    expect((await startProgram('bash', pipeline, crawler.env).done).code).toBe(3);
  });
});
