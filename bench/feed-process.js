// Serves the sample feed from a process of its own, so that its CPU time is counted apart from the crawler's.
import process from 'node:process';
import { generateEvents } from '../dist/local/sample-feed/generated.js';
import { restorableEvents } from '../dist/local/sample-feed/restorable.js';
import { startSampleFeed } from '../dist/local/sample-feed/server.js';
import { startSecureFeed } from './secure-feed.js';
import { StateDigest } from './state-digest.js';

const { leaves, pageSize, secure, ...network } = JSON.parse(process.argv[2]);
const events = generateEvents({ leaves, pageSize });
const feed = await (secure ? startSecureFeed : startSampleFeed)(events, network);

const calls = {
  requests: () => feed.requests,
  publish: (more) => feed.publish(more),
  publishRestorable(plugins) {
    const { page, stamp } = events.at(-1);
    feed.publish(restorableEvents({ plugins, firstPage: page + 1, firstCommit: Date.parse(stamp) + 1000 }));
  },
  /** Versions with two advisories each, and a license page that waits for review. */
  publishTroubled(count) {
    const { page, stamp } = events.at(-1);
    const troubled = Array.from({ length: count }, (_, n) => {
      const owner = Math.floor(n / 25);
      const advisory = (number) => ({ advisoryUrl: `${feed.origin}/advisories/${owner}-${number}`, severity: '2' });
      return {
        id: `Troubled.Part${owner}`,
        version: `1.0.${n % 25}`,
        stamp: new Date(Date.parse(stamp) + (n + 1) * 1000).toISOString(),
        page: page + 1 + Math.floor(n / 2750),
        fields: { licenseUrl: `${feed.origin}/terms/${owner}`, vulnerabilities: [advisory(1), advisory(2)] },
      };
    });
    feed.publish(troubled);
  },
  padIndex(entries) {
    const { intercept } = feed;
    feed.intercept = (request) => {
      const { kind, body, response } = request;
      if (kind !== 'index') return intercept?.(request);
      response.end(JSON.stringify({ items: [...entries, ...body.items] }));
      return true;
    };
  },
  finalState() {
    const digest = new StateDigest();
    for (const { id, version, deleted, fields } of feed.finalState()) {
      const { listed = true, deprecation } = typeof fields === 'function' ? fields() : { ...fields };
      digest.add({ id, version, deleted, listed, deprecation });
    }
    return digest.summary();
  },
};

process.on('message', ({ name, argument }) => process.send(calls[name](argument) ?? null));
process.on('disconnect', () => process.exit());
process.send({ source: feed.source, certificate: feed.certificate });
