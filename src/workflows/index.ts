import './no-stack-traces.js';

export { crawlPage } from './crawl-page.js';
export { enrichLicenses } from './enrich-licenses.js';
export { licenseFrontier } from './license-frontier.js';
export { resyncListener } from './resync-listener.js';
export { resync } from './resync.js';
export { scheduledSync } from './scheduled-sync.js';
export { sortVersions } from './sort-versions.js';
export { sweepPackages } from './sweep-packages.js';
export { syncCatalog } from './sync-catalog.js';
