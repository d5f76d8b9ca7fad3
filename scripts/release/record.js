// Records what this build stores, for test/integration/releases.test.ts to hold every later build to.
// Usage: npm run build && node scripts/release/record.js NAME
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';
import { setTimeout as sleep } from 'node:timers/promises';
import { setUpProduct } from '../../bench/product.js';
import { generateEvents } from '../../dist/local/sample-feed/generated.js';
import { startSampleFeed } from '../../dist/local/sample-feed/server.js';
import { showcaseEvents } from '../../dist/local/sample-feed/showcase.js';
import { connectTemporal } from '../../dist/temporal/connect.js';
import { dumpDatabase } from './dump-database.js';
import { collectHistories } from './histories.js';

const ORIGIN = 'http://127.0.0.1:1';
const SINCE = '2025-01-01';
const READS = [
  ['export', '--include-deleted'],
  ['changes'],
  ['failures', 'list'],
  ['show', 'Sample.Charts', '4.0.0', '--evidence'],
  ['dependents', 'Sample.Json'],
];

const [name] = process.argv.slice(2);
if (!name) throw new Error('Name the release, as in `node scripts/release/record.js 1.1`.');
const folder = join('test/fixtures/releases', name);
// This fails if the release exists: its recording must never change.
mkdirSync(folder);
mkdirSync(join(folder, 'histories'));
const save = (file, text) => writeFileSync(join(folder, file), text);

const stampOf = (second) => new Date(Date.UTC(2025, 0, 2, 0, 0, second)).toISOString();
const events = [
  ...generateEvents({ leaves: 20, pageSize: 10 }).map((event) => ({ ...event, fields: event.fields() })),
  ...[
    ...showcaseEvents().filter(({ id }) => id.startsWith('Sample.')),
    { id: 'Cézanne.Core', version: '1.0.0+Build', fields: { description: 'It\'s "quoted", \\ and 🎨\non two lines' } },
    { id: 'Sample.Missing', version: '1.0.0' },
    { id: 'Sample.Flaky', version: '1.0.0' },
  ].map((event, n) => ({ ...event, stamp: stampOf(n), page: n < 3 ? 2 : 3 })),
];

const feed = await startSampleFeed(events, { proxyFor: ORIGIN });
let flakyFailures = 4;
feed.intercept = ({ kind, path, response }) => {
  const isFlaky = kind === 'leaf' && path.includes('flaky') && flakyFailures-- > 0;
  return (isFlaky || path.includes('missing')) && Boolean(response.writeHead(isFlaky ? 500 : 404).end());
};
const product = setUpProduct(feed.source, { HTTP_PROXY: feed.origin, LICENSE_SOURCES: 'nuget' });
const run = async (...args) => (await product.run(args, { codes: [0, 3] })).stdout;
try {
  const { databaseUrl, temporalAddress } = await product.holdServices();
  await recordDatabase(databaseUrl);
  await recordHistories(temporalAddress);
} finally {
  await Promise.all([product.close(), feed.close()]);
}

/** In mid-backfill, with a dead letter, a tombstone, license evidence and an override. */
async function recordDatabase(databaseUrl) {
  await run('sync', '--since', SINCE);
  await run('enrich');
  await run('license', 'override', 'Sample.Charts.Pro', '--custom', '--reason', 'Read by the legal team');
  await run('resync', 'Sample.Json', '--page', '2');
  const reads = [];
  for (const args of READS) reads.push({ args, lines: (await run(...args, '--json')).split('\n').map(JSON.parse) });
  save('database.sql', await dumpDatabase(databaseUrl));
  save('release.json', `${JSON.stringify({ origin: ORIGIN, events, reads })}\n`);
}

async function recordHistories(address) {
  const worker = product.start(['worker']);
  await run('pause');
  await run('resume');
  feed.publish([{ id: 'Sample.Charts', version: '0.1.0', stamp: stampOf(-10), page: null }]);
  await run('schedule', 'create', '--trigger');
  while (JSON.parse(await run('status', '--json')).sweep.state !== 'done') await sleep(500);
  feed.publish([
    { id: 'Sample.Json', version: '0.1.0', stamp: stampOf(-10), page: null },
    { id: 'Sample.Json', version: '3.0.0', stamp: stampOf(100), page: 4 },
    // More than one batch.
    ...Array.from({ length: 1001 }, (_, n) => ({
      id: `Many.P${n}`,
      version: '1.0.0',
      stamp: stampOf(200 + n),
      page: 5,
      fields: { licenseExpression: 'MIT' },
    })),
  ]);
  await run('sync', '--no-worker');
  await worker.stop();
  const { client } = await connectTemporal({ address, namespace: 'default', embedded: true });
  for (const { file, text } of await collectHistories(client)) save(join('histories', file), text);
  await client.connection.close();
}
