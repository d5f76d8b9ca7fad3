// A whole sync through real Temporal and MySQL, beside a bare baseline. See docs/performance.md.
import console from 'node:console';
import { cpus, totalmem } from 'node:os';
import process from 'node:process';
import { URL } from 'node:url';
import { Command, Option } from 'commander';
import { integerArgument } from '../dist/cli/options.js';
import { DEFAULT_WINDOW } from '../dist/support/settings.js';
import { measureAffected } from './affected.js';
import { runBaseline } from './baseline.js';
import { findExtremes, measureReads, measureUpkeep } from './daily-use.js';
import { checkEndState } from './end-state.js';
import { FEEDS, startFeed } from './feed.js';
import { measureHistories } from './histories.js';
import { countRows, databaseBytes } from './mysql-counters.js';
import { measurePage } from './page.js';
import { setUpProduct } from './product.js';
import { measureResolving } from './resolve.js';
import { watchUsage } from './usage.js';

const LEAVES_PER_PLUGIN = 50;

const options = new Command('npm run bench --')
  .option('--leaves <n>', 'catalog leaves in the feed', integerArgument(1), 150_000)
  .option('--page-size <n>', 'leaves in each page; default: as on nuget.org', integerArgument(1))
  .addOption(new Option('--feed <kind>', 'how far away it is').choices(Object.keys(FEEDS)).default('plain'))
  .option('--workers <n>', 'worker processes, the one in `sync` included', integerArgument(1), 1)
  .option('--sync-only', 'measure nothing after the sync')
  .option('--no-baseline', 'leave out the baseline, which only the plain feed has')
  .option('--keep', 'leave the home, with its database, and print its path')
  .parse()
  .opts();
const { leaves, pageSize, workers } = options;

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`);
const feed = await startFeed({ leaves, pageSize, ...FEEDS[options.feed] });
const product = setUpProduct(feed.source);
if (feed.certificate) product.trust(feed.certificate);
try {
  const { services, seconds } = await measureSync();
  report('The export equals the feed, and the audit finds no gap', await checkEndState(product, feed));
  if (options.baseline && !feed.certificate) await compareWithBaseline(services, seconds);
  if (!options.syncOnly) {
    report('Histories', await measureHistories(services.temporalAddress));
    const extremes = await findExtremes(services.db);
    report('Reading', await measureReads(product, services.db, extremes));
    await feed.call('publishRestorable', Math.ceil(leaves / LEAVES_PER_PLUGIN));
    await product.run(['sync']);
    report('Resolving', await measureResolving(product));
    report('Affected', await measureAffected(product));
    report('The page', await measurePage(product, extremes));
    report('Keeping current', await measureUpkeep(product, services.db, feed));
  }
} finally {
  await Promise.all([product.close(options), feed.close()]);
  if (options.keep) console.log(`\nThe home is ${product.home}`);
}

/** The clock runs from an empty home: creating and starting MySQL and Temporal is part of it. */
async function measureSync() {
  const feedUsage = watchUsage(feed.pid, { fromStart: false });
  const sync = product.run(workers === 1 ? ['sync'] : ['sync', '--window', String(workers * DEFAULT_WINDOW)]);
  const others = Array.from({ length: workers - 1 }, () => product.start(['worker']));
  const services = await product.holdServices();
  const [mysql, temporal] = [watchUsage(services.mysqlPid), watchUsage(services.temporalPid)];
  const { seconds, usage } = await sync;
  const usages = { MySQL: mysql(), Temporal: temporal(), feed: feedUsage(), worker: usage };
  for (const [n, other] of others.entries()) usages[`worker ${n + 2}`] = (await other.stop()).usage;
  console.table(usages);

  const rows = await countRows(services.db);
  const { leaf, license, nuspec, mostConnections } = await feed.call('requests');
  const { versions } = await feed.call('finalState');
  report('Sync', {
    leaves,
    versions,
    seconds: Number(seconds.toFixed(1)),
    'leaves a second': Math.round(leaves / seconds),
    'leaf requests per version': Number((leaf / versions).toFixed(3)),
    ...(mostConnections && { 'most connections at once': mostConnections }),
    'license files and nuspecs read meanwhile': license + nuspec,
    'rows read per leaf': Number((rows.read / leaves).toFixed(1)),
    'rows written per leaf': Number((rows.written / leaves).toFixed(1)),
    'database bytes per version': Math.round((await databaseBytes(services.db)) / versions),
  });
  return { services, seconds };
}

async function compareWithBaseline({ databaseUrl }, seconds) {
  const bare = await runBaseline(feed.source, new URL('/baseline', databaseUrl).href);
  report('Against the baseline', {
    'baseline, leaves a second': Math.round(bare.leaves / bare.seconds),
    ratio: Number((bare.seconds / seconds).toFixed(2)),
  });
}

function report(title, figures) {
  console.log(`\n${title}`);
  for (const [name, value] of Object.entries(figures)) console.log(`  ${name.padEnd(46)}${value}`);
}
