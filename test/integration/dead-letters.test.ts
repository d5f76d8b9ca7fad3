import { describe, expect, it } from 'vitest';
import { listDeadLetters } from '../../src/store/dead-letters.js';
import { startCli } from '../support/cli.js';
import { eventually, setUpCrawler } from '../support/crawler.js';
import { push } from '../support/events.js';
import { leafOf, refuse, startProxy } from '../support/faults.js';

describe('dead letters', () => {
  it('are recorded with their reason, and can be listed, retried and accepted', async () => {
    const ids = ['Good', 'Absent', 'Gone', 'Shapeless', 'Impostor', 'Huge'];
    const crawler = await setUpCrawler([...ids.map((id, n) => push(id, '1.0.0', n)), push('Odd', 'one.two', 9)]);
    const answers = {
      absent: (response) => response.writeHead(404).end(),
      gone: (response) => response.writeHead(410).end(),
      shapeless: (response) => response.end('[]'),
      impostor: (response) => response.end('{"@type":"PackageDetails","id":"Good","version":"1.0.0"}'),
      huge: (response) => response.end(Buffer.alloc(65 * 2 ** 20)),
    };
    crawler.feed.intercept = (request) => {
      const id = Object.keys(answers).find((each) => leafOf(each)(request));
      return Boolean(id && answers[id](request.response));
    };
    expect(await crawler.json(['sync'], 3)).toMatchObject({
      pages: { complete: 1 },
      leaves: { applied: 1, failed: 6 },
    });
    const { deadLetters } = await crawler.json(['failures', 'list'], 3);
    expect(Object.fromEntries(deadLetters.map(({ id, reason }) => [id, reason]))).toEqual({
      Absent: 'not-found',
      Gone: 'gone',
      Shapeless: 'malformed',
      Impostor: 'malformed',
      Huge: 'too-large',
      null: 'malformed',
    });

    crawler.feed.intercept = refuse(410, leafOf('gone'));
    expect(await crawler.json(['failures', 'retry'], 3)).toMatchObject({ retried: 6, deadLetters: { length: 2 } });
    expect((await crawler.cli('failures', 'ack')).code).toBe(2);
    expect(await crawler.json(['failures', 'ack', 'gone', '1.0'])).toMatchObject({ acknowledged: [{ id: 'Gone' }] });
    expect((await crawler.cli('failures')).code).toBe(3);
    await crawler.json(['failures', 'ack', '--page', '0']);
    expect(await crawler.json(['sync'])).toMatchObject({ leaves: { applied: 5, failed: 2, acknowledged: 2 } });
  });

  it('take in leaves that are 500 for ever, 50 of them singly, and fall back to an older leaf', async () => {
    const bad = Array.from({ length: 55 }, (_, n) => push('Bad', `1.0.${n}`, 100 + n));
    const good = Array.from({ length: 60 }, (_, n) => push(`Good${n}`, '1.0.0', n + 1));
    const older = push('Bad', '1.0.0', 0, 0, { licenseExpression: 'ISC' });
    const crawler = await setUpCrawler([older, ...good, ...bad]);
    const badUrls = new Set(bad.map(crawler.feed.leafUrl));
    crawler.feed.intercept = refuse(500, ({ path }) => badUrls.has(crawler.feed.origin + path));
    await crawler.sync();

    expect(await crawler.status()).toMatchObject({
      pages: { complete: 1 },
      leaves: { applied: 61, failed: 55, pending: 0 },
    });
    expect((await listDeadLetters(crawler.db))[0]).toMatchObject({
      reason: 'unavailable',
      error: 'HTTP 500',
      attempts: 7,
    });
    expect((await crawler.records())[0]).toMatchObject({ id: 'Bad', license: { expression: 'ISC' } });
    const { events } = await crawler.client.workflow.getHandle('nuget-page-0').fetchHistory();
    const retries = events!.filter(
      (event) => event.activityTaskScheduledEventAttributes?.activityType?.name === 'retryLeaves',
    );
    expect(retries).toHaveLength(51);

    crawler.feed.intercept = undefined;
    await crawler.sync();
    expect(await crawler.status()).toMatchObject({ leaves: { applied: 116, failed: 0 } });
    expect((await crawler.records())[0]).toMatchObject({ id: 'Bad', license: { expression: 'MIT' } });
  });
});

describe('an outage', () => {
  const events = Array.from({ length: 40 }, (_, n) => push(`P${n}`, '1.0.0', n, n < 20 ? 0 : 1));

  it('behind a proxy that answers 403 to everything spends no attempt, says why, and ends', async () => {
    const crawler = await setUpCrawler(events);
    let outage: 'ahead' | 'on' | 'over' = 'ahead';
    const proxy = await startProxy((url) => {
      if (outage === 'ahead' && url.includes('/data/')) outage = 'on';
      return outage === 'on';
    });
    const sync = startCli(['sync'], { ...crawler.env, HTTP_PROXY: proxy });
    await eventually(() => expect(sync.output.stderr).toMatch(/Waiting to try again: the source is down.*HTTP 403/));
    expect(await crawler.db.only('SELECT SUM(attempts) AS n FROM catalog_leaf')).toEqual({ n: 0 });
    outage = 'over';
    expect((await sync.done).code).toBe(0);
    expect(await crawler.status()).toMatchObject({ leaves: { applied: 40, failed: 0 } });
  });

  it('of the leaves alone makes no dead letters, though the service index answers', async () => {
    const crawler = await setUpCrawler(events.slice(0, 20));
    await crawler.sync();
    crawler.feed.publish(events.slice(20));
    crawler.feed.intercept = refuse(503, ({ kind }) => kind === 'leaf');
    const sync = crawler.sync();
    await eventually(async () => {
      const { raw } = await crawler.client.workflow.getHandle('nuget-page-1').describe();
      expect(raw.pendingActivities?.[0]).toMatchObject({
        attempt: 3,
        lastFailure: { message: expect.stringContaining('HTTP 503') },
      });
    });
    expect(await crawler.db.only('SELECT SUM(attempts) AS n FROM catalog_leaf')).toEqual({ n: 0 });
    crawler.feed.intercept = undefined;
    await sync;
    expect(await crawler.status()).toMatchObject({ leaves: { applied: 40, failed: 0 } });
  });
});

describe('a page older than its index entry', () => {
  it('is asked for again, a limited number of times, and then at later syncs', async () => {
    const crawler = await setUpCrawler([push('A', '1.0.0', 1), push('B', '1.0.0', 2)]);
    crawler.feed.intercept = ({ kind, body, response }) =>
      kind === 'page' &&
      Boolean(response.end(JSON.stringify({ commitTimeStamp: body.items[0].commitTimeStamp, items: [body.items[0]] })));
    await crawler.sync();
    expect(crawler.feed.requests.page).toBe(5);
    expect(await crawler.status()).toMatchObject({
      completeThrough: '2024-01-01T00:00:01.0000000Z',
      pages: { complete: 1 },
    });

    crawler.feed.intercept = undefined;
    await crawler.sync();
    await crawler.sync();
    expect(crawler.feed.requests.page).toBe(6);
    expect(await crawler.status()).toMatchObject({
      completeThrough: '2024-01-01T00:00:02.0000000Z',
      leaves: { applied: 2 },
    });
  });
});
