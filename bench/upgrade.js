// Times `migrate` on a database that an earlier release has filled. See docs/performance.md.
import assert from 'node:assert/strict';
import console from 'node:console';
import { resolve } from 'node:path';
import { Command } from 'commander';
import { integerArgument } from '../dist/cli/options.js';
import { checkEndState } from './end-state.js';
import { FEEDS, startFeed } from './feed.js';
import { setUpProduct } from './product.js';

/** The generated leaves alone would give the migrations much to read, and nothing to write. */
const LEAVES_PER_TROUBLED_VERSION = 30;

const { from, leaves } = new Command('node bench/upgrade.js')
  .requiredOption('--from <folder>', 'a built checkout of the earlier release')
  .option('--leaves <n>', 'generated leaves in the feed', integerArgument(1), 150_000)
  .parse()
  .opts();
const build = resolve(from);
const troubled = Math.ceil(leaves / LEAVES_PER_TROUBLED_VERSION);

const feed = await startFeed({ leaves, ...FEEDS.plain });
await feed.call('publishTroubled', troubled);
const product = setUpProduct(feed.source, { LICENSE_SOURCES: 'none' });
try {
  await product.run(['sync'], { build });
  const migration = product.run(['migrate']);
  const { db } = await product.holdServices();
  const { stdout, seconds } = await migration;
  console.log(stdout);

  const written = await db.only(
    `SELECT (SELECT COUNT(*) FROM version_advisory) AS advisories,
            (SELECT COUNT(*) FROM license_review_version) AS forReview`,
  );
  assert.deepEqual({ ...written }, { advisories: 2 * troubled, forReview: troubled });
  await checkEndState(product, feed);
  await product.run(['status'], { build, codes: [1] });
  const { versions } = await feed.call('finalState');
  console.table({ versions, ...written, 'migrate, s': Number(seconds.toFixed(1)) });
} finally {
  await Promise.all([product.close(), feed.close()]);
}
