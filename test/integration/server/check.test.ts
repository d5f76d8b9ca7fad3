import { describe, expect, it, onTestFinished } from 'vitest';
import type { Database } from '../../../src/db/database.js';
import { REPORT_FORMAT_NAMES, REPORT_FORMATS } from '../../../src/projects/reports/formats.js';
import { MIB, type CheckLimits } from '../../../src/server/check/limits.js';
import { startServer } from '../../../src/server/server.js';
import { saved } from '../../support/crawled-once.js';
import { eventually, openTestDatabase, quietLog } from '../../support/crawler.js';
import { lockFile, policyCopy } from '../../support/policy-feed.js';
import { reference, sdkProject, items } from '../../support/project-tree.js';

const LOCK = lockFile({ Json: '1.0.0', Mild: '1.0.0', Charts: '1.0.0' });

async function serve(checkLimits: Partial<CheckLimits> = {}, database?: Database) {
  const db = database ?? (await policyCopy()).db;
  const server = await startServer({ db, log: quietLog, host: '127.0.0.1', port: 0, checkLimits });
  onTestFinished(() => server.close());
  const post = (body: BodyInit, query = '', init = {}) =>
    fetch(`${server.url}/api/v1/check?${query}`, { method: 'POST', body, ...init });
  const ask = async (...args: Parameters<typeof post>) => {
    const reply = await post(...args);
    return { status: reply.status, ...(await reply.json()) };
  };
  return { db, url: server.url, post, ask };
}

function form(parts: Record<string, string>) {
  const data = new FormData();
  for (const [key, text] of Object.entries(parts)) data.append(key, new Blob([text]), `${key}.json`);
  return data;
}

/** Runs `work` while every check waits for MySQL. `stuck` counts those that do. */
function whileLocked(db: Database, work: (stuck: () => Promise<number>) => Promise<void>) {
  const waiting = "SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() AND state LIKE '%metadata lock'";
  return db.session(async (sql) => {
    await sql.run('LOCK TABLES package WRITE');
    await work(async () => (await sql.rows(waiting)).length).finally(() => sql.run('UNLOCK TABLES'));
  });
}

describe('POST /api/v1/check', () => {
  it("answers with the command's report, and stores nothing", async () => {
    const { db, post } = await serve();
    const checksums = () => db.rows('CHECKSUM TABLE package, package_version, package_listing, crawler_state');
    const [before, text] = [await checksums(), 'Json 1.0\nCharts\nNobody 1.0'];
    const path = saved(text);
    const { stdout } = await (await policyCopy()).cli('check', path, '--allow', 'MIT', '--fail-on', 'any', '--json');
    const reply = await post(text, `allow=MIT&failOn=any&name=${encodeURIComponent(path)}`);
    expect([reply.status, reply.headers.get('check-passed'), await reply.text()]).toEqual([200, 'false', stdout]);
    const repeating = await post(text, `allow=MIT&failOn=any,license&name=${encodeURIComponent(path)}`);
    expect(await repeating.text()).toBe(stdout);
    expect(await checksums()).toEqual(before);
  });

  it('writes every format from the body alone, whatever file the name stands for', async () => {
    const { post } = await serve();
    const name = encodeURIComponent(saved('Web 1.0.0'));
    for (const format of REPORT_FORMAT_NAMES) {
      const reply = await post(LOCK, `format=${format}&failOn=none&name=${name}`);
      expect(reply.headers.get('content-type'), format).toContain(REPORT_FORMATS[format].mediaType);
      expect(reply.headers.get('check-passed')).toBe('true');
      const text = await reply.text();
      expect(text).toContain('Mild');
      expect(text).not.toContain('Web');
    }
  });

  it('takes a policy in a form, which the parameters outrank', async () => {
    const { ask } = await serve();
    const policy = '{ "minSeverity": "critical", "deny": ["GPL-3.0"] } // ours';
    const body = form({ file: LOCK, policy });
    expect(await ask(body)).toMatchObject({ failedOn: ['license'], files: [{ file: 'file.json' }] });
    expect(await ask(body, 'minSeverity=high&deny=ISC')).toMatchObject({ failedOn: ['vulnerable'] });
  });

  it('names what is wrong with a request', async () => {
    const { ask } = await serve();
    const multipart = { headers: { 'content-type': 'multipart/form-data; boundary=x' } };
    const cases: [Parameters<typeof ask>, string][] = [
      [[''], 'the file is empty'],
      [['{\n"a": ]', 'name=bom.json'], 'bom.json, line 2: not valid JSON'],
      [[sdkProject(items(reference('Json'))), 'name=A.csproj'], 'project'],
      [[LOCK, 'allow='], 'The license list is empty'],
      [[LOCK, 'deny=Nonsense'], 'not an SPDX license id'],
      [[LOCK, 'failOn='], 'not a kind of finding'],
      [[LOCK, 'failOn=none,license'], 'not a kind of finding'],
      [[LOCK, 'failOn=any,none'], 'failOn: "none" is not a kind of finding'],
      [[LOCK, 'failOn=bogus'], 'or any, or none alone'],
      [[LOCK, 'format=pdf'], 'format'],
      [[LOCK, 'maxAge=soon'], 'must be a duration'],
      [[LOCK, 'fetch=true'], 'Unrecognized key'],
      [[LOCK, 'policy=policy.json'], 'Unrecognized key'],
      [[LOCK, 'allow=MIT&allow=ISC'], 'more than once'],
      [[LOCK, '', multipart], 'not the multipart form'],
      [[form({ policy: '{}' })], 'no part named file'],
      [[form({ file: LOCK, polcy: '{}' })], 'not "polcy"'],
      [[form({ file: LOCK, policy: '{\n"denny": []}' })], 'policy.json, line 2'],
      [[Array.from({ length: 250_001 }, (_, n) => `P${n} 1.0`).join('\n')], '250,000 entries'],
    ];
    for (const [args, error] of cases) {
      expect(await ask(...args)).toEqual({ status: 400, error: expect.stringContaining(error) });
    }
  });

  it('takes 32 MiB and no more, with or without a length', async () => {
    const { ask } = await serve();
    const full = LOCK.padEnd(32 * MIB, `${' '.repeat(79)}\n`);
    expect(await ask(full)).toMatchObject({ status: 200, failedOn: ['vulnerable'] });
    const refused = { status: 413, error: 'The body is over 32 MiB.' };
    expect(await ask(`${full} `)).toEqual(refused);
    expect(await ask(new Blob([full, ' ']).stream(), '', { duplex: 'half' })).toEqual(refused);
  });

  it("answers its own page and programs, and no other origin's page", async () => {
    const { url, post } = await serve();
    const statusWith = async (headers: object) => (await post(LOCK, '', { headers })).status;
    const other = 'http://127.0.0.1:1';
    for (const headers of [{ origin: url }, { origin: other, 'sec-fetch-site': 'same-origin' }]) {
      expect(await statusWith(headers)).toBe(200);
    }
    const sites = ['cross-site', 'same-site'].map((site) => ({ 'sec-fetch-site': site }));
    for (const headers of [{ origin: other }, { origin: 'null' }, ...sites])
      expect(await statusWith(headers)).toBe(403);
  });

  it('runs two at once, queues as many as fit, refuses the next, and answers other clients meanwhile', async () => {
    const { db, url, ask } = await serve({ heldMib: 12 });
    let replies: ReturnType<typeof ask>[] = [];
    await whileLocked(db, async (stuck) => {
      replies = [1, 2, 3, 4].map(() => ask(LOCK));
      expect(await Promise.race(replies)).toMatchObject({ status: 429 });
      await eventually(async () => expect(await stuck()).toBe(2));
      expect((await fetch(`${url}/healthz`)).status).toBe(200);
    });
    expect((await Promise.all(replies)).map(({ status }) => status).sort()).toEqual([200, 200, 200, 429]);
    expect(await ask(LOCK)).toMatchObject({ status: 200 });
  });

  it('ends a check whose client has gone, and gives its thread to the next', async () => {
    const { db, ask } = await serve({ threads: 1 });
    await whileLocked(db, async (stuck) => {
      const client = new AbortController();
      const first = ask(LOCK, '', { signal: client.signal }).catch(() => 'gone');
      await eventually(async () => expect(await stuck()).toBe(1));
      const next = ask('{');
      client.abort();
      expect([await first, (await next).status]).toEqual(['gone', 400]);
    });
  });

  it('ends a check that runs out of time', async () => {
    const { db, ask } = await serve({ timeoutMs: 2000 });
    await whileLocked(db, async () => {
      expect(await ask(LOCK)).toEqual({ status: 504, error: expect.stringContaining('within 2 s') });
    });
  });

  it('outlives a check that needs too much memory, and refuses too long a report', async () => {
    const { ask } = await serve({ heapMib: 80, answerMib: 1 });
    const list = (length: number) => Array.from({ length }, (_, n) => `P${n} 1.0.${n}`).join('\n');
    expect(await ask(list(1_500_000))).toEqual({ status: 413, error: expect.stringContaining('needs over 80 MiB') });
    expect(await ask(list(5000))).toEqual({ status: 413, error: expect.stringContaining('report is over 1 MiB') });
    expect(await ask(LOCK)).toMatchObject({ status: 200 });
  });

  it('lets `serve` stop after a check', async () => {
    const server = (await policyCopy()).start('serve', '--port', '0');
    const [url] = await eventually(() => /http:\S+/.exec(server.output.stdout) ?? expect.fail('not listening'));
    expect((await fetch(`${url}/api/v1/check`, { method: 'POST', body: LOCK })).status).toBe(200);
    expect(await server.stop()).toMatchObject({ code: 0 });
  });

  it('gives no verdict when the database fails', async () => {
    const { ask } = await serve({}, await openTestDatabase());
    expect(await ask(LOCK)).toEqual({ status: 503, error: expect.stringContaining('database') });
  });
});
