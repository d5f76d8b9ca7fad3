// Serves the sample feed from a process of its own, so that its CPU time is counted apart from the crawler's.
import process from 'node:process';
import { generateEvents } from '../dist/local/sample-feed/generated.js';
import { startSampleFeed } from '../dist/local/sample-feed/server.js';
import { StateDigest } from './state-digest.js';

const { leaves, pageSize, latencyMs } = JSON.parse(process.argv[2]);
const feed = await startSampleFeed(generateEvents({ leaves, pageSize }), { latencyMs });

const calls = {
  requests: () => feed.requests,
  publish: (events) => feed.publish(events),
  padIndex(entries) {
    feed.intercept = ({ kind, body, response }) => {
      if (kind !== 'index') return false;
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
process.on('disconnect', () => feed.close());
process.send(feed.source);
