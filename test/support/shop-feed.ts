import { readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { expect } from 'vitest';
import { generateEvents } from '../../src/local/sample-feed/generated.js';
import { crawledOnce } from './crawled-once.js';
import { eventually } from './crawler.js';
import { dependsOn, push, remove } from './events.js';

export const MIT_TEXT = readFileSync(new URL('../../LICENSE', import.meta.url), 'utf8');

export const HOSTILE = {
  description: '<img src=x onerror="document.title=1"><script>document.title=1</script>\u001b[2J\u009b31m\u202e',
  authors: "Robert'); DROP TABLE package; --\u001b]0;title\u0007",
  projectUrl: 'javascript:document.title=1',
  iconUrl: 'http://127.0.0.1:1/icon.png',
  repository: { url: '=1+1;=2+2' },
  licenseExpression: '@SUM(A1)\u001b[31m',
  deprecation: { reasons: ['Other'], message: '<b>bold</b>\r\n=3+3\u001b[1A' },
  vulnerabilities: [{ advisoryUrl: 'data:text/html,<script>1</script>', severity: '3' }],
};

const twoFrameworks = {
  dependencyGroups: [
    ...dependsOn({ 'acme.json': '[1.0, 2.0)' }, '.NETStandard2.0').dependencyGroups,
    ...dependsOn({ 'Acme.Json': '2.0', 'Only.Wanted': '1.0' }, 'net8.0').dependencyGroups,
    ...dependsOn({}, 'net10.0').dependencyGroups,
  ],
};
const filed = { licenseExpression: null, licenseFile: 'LICENSE' };
const linked = (licenseUrl: string) => ({ licenseExpression: null, licenseUrl });
const unloadable = push('Acme.Broken', '1.0.0', 20, 1);

/**
 * A version in every state, hostile metadata, look-alike ids, one dead letter, and a crowd to make indexes matter.
 * GitHub's API is played by the feed's server.
 */
export const shop = crawledOnce(
  () => [
    push('Acme.Json', '1.0.0', 1, 0, {
      vulnerabilities: [{ advisoryUrl: 'http://127.0.0.1:1/advisory', severity: '2' }],
      deprecation: { reasons: ['Legacy'], alternatePackage: { id: 'Acme.Text', range: '*' } },
    }),
    push('Acme.Json', '1.5.0', 2),
    remove('Acme.Json', '1.5.0', 3),
    push('Acme.Json', '1.9.0', 4, 0, { listed: false }),
    push('Acme.Json', '1.10.0', 5, 0, { description: 'Reads JSON.', tags: ['json'], packageSize: 1234 }),
    push('Acme.Json', '2.0.0-RC.1', 6, 0, { projectUrl: 'http://127.0.0.1:1/acme' }),
    push('Acme.Web', '1.0.0', 7, 0, { ...dependsOn({ 'Acme.Json': '[1.0.0]' }), licenseExpression: 'GPL-3.0-only' }),
    push('Acme.Web', '2.0.0', 8, 0, { ...twoFrameworks, licenseExpression: 'GPL-3.0-only OR MIT' }),
    push('Acme.Gone', '1.0.0', 9, 0, dependsOn({ 'Acme.Json': '1.0' })),
    remove('Acme.Gone', '1.0.0', 10),
    push('Acme.Vague', '1.0.0', 11, 0, linked('http://LICENSE_URL_HERE_OR_DELETE_THIS_LINE')),
    push('cezanne.core', '1.0.0', 12),
    push('Cézanne.Core', '2.0.0', 13),
    push('Evil', '1.0.0', 14, 0, HOSTILE),
    { ...push('Evil.File', '1.0.0', 15, 0, filed), licenseText: `${HOSTILE.description}\u001b[1A You may not use it.` },
    { ...push('Acme.Filed', '1.0.0', 16, 0, filed), licenseText: MIT_TEXT },
    push('Acme.Hosted', '1.0.0', 17, 0, { licenseExpression: null, projectUrl: 'https://github.com/acme/hosted' }),
    push('Acme.Linked', '1.0.0', 18, 0, linked('http://127.0.0.1:1/terms')),
    push('Twin.A', '1.0.0', 19),
    push('Twin.\uff21', '2.0.0', 19),
    push('Twin.User', '1.0.0', 19, 0, dependsOn({ 'twin.a': '1.0', 'Twin.\uff21': '2.0' })),
    unloadable,
    ...Array.from({ length: 600 }, (_, n) => push(`Fan${n}`, '1.0.0', 30, 1, dependsOn({ Star: `1.${n}` }, 'net8.0'))),
    ...generateEvents({ leaves: 150 }).map((event) => ({ ...event, page: 2 })),
  ],
  async (crawler) => {
    crawler.feed.intercept = ({ path, response }) => {
      if (path === '/no-github-api/repos/acme/hosted/license') return answerAsGithub(response);
      if (!crawler.feed.leafUrl(unloadable).endsWith(path)) return false;
      response.end(JSON.stringify({ '@type': 'PackageDetails', id: unloadable.id, version: '<b>1</b>' }));
      return true;
    };
    await crawler.sync();
    // Acme.Linked stays pending, since the source `web` is off.
    await eventually(async () => expect((await crawler.status()).licenses.pending).toBe(1));
    // InnoDB renews its statistics some seconds after a load. Until then it plans as if the tables were empty.
    await crawler.db.rows('ANALYZE TABLE package, package_version, dependency_edge, version_license, change_event');
  },
  { LICENSE_SOURCES: 'nuget,github' },
);

function answerAsGithub(response: ServerResponse) {
  const reset = Math.round(Date.now() / 1000) + 3600;
  response.writeHead(200, { 'x-ratelimit-remaining': 4321, 'x-ratelimit-reset': reset });
  response.end(JSON.stringify({ path: 'LICENSE', content: btoa(MIT_TEXT), license: { spdx_id: 'MIT' } }));
  return true;
}
