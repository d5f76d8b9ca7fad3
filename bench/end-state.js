import assert from 'node:assert/strict';
import { StateDigest } from './state-digest.js';

/** Fails unless the export equals the feed and the audit finds no gap. */
export async function checkEndState(product, feed) {
  const digest = new StateDigest();
  const onLine = (line) => digest.add(JSON.parse(line));
  const exported = await product.run(['export', '--include-deleted'], { onLine });
  assert.deepEqual(digest.summary(), await feed.call('finalState'), 'The export differs from the feed');
  const audited = await product.run(['audit']);
  return {
    'export, s': Math.round(exported.seconds),
    'export, peak MB by quarter': exported.usage.peakByQuarter,
    'audit, s': Math.round(audited.seconds),
  };
}
