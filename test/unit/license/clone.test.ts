import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { Claim } from '../../../src/frontier/claims.js';
import { Fetcher } from '../../../src/frontier/fetcher.js';
import { readFromClone } from '../../../src/license/readers/git.js';
import { startGithub } from '../../support/github.js';
import { never, redirectTo, startPages, startSite } from '../../support/sites.js';
import { BSD, MIT } from './texts.js';

function clonerOf(origin: string, limits = {}) {
  const parent = mkdtempSync(join(tmpdir(), 'nuget-crawler-test-'));
  const fetcher = new Fetcher({ allowPrivateHosts: false, env: {} });
  onTestFinished(() => fetcher.close().then(() => rmSync(parent, { recursive: true })));
  const access = { fetcher, settings: { githubApiUrl: origin, githubServerUrl: origin, githubToken: 'token' } };
  const read = async (...locators: string[]) => {
    const claims = locators.map((locator) => ({ kind: 'git', locator })) as [Claim, ...Claim[]];
    const bounds = { maxBytes: 2 ** 20, timeMs: 25_000, parent, ...limits };
    return (await readFromClone(access, claims, new AbortController().signal, bounds)).map(({ outcome }) => outcome);
  };
  return { parent, read };
}

const INFO = 'info/refs?service=git-upload-pack';

describe('a clone', () => {
  it('reads each version at its tag, with all its license files, and leaves nothing behind', async () => {
    const github = await startGithub({}, { [`/acme/old.git/${INFO}`]: redirectTo(`/acme/new.git/${INFO}`, 301) });
    github.addRepository('acme/new', [
      { files: { LICENSE: MIT, 'LICENSE-EXTRA.md': 'No resale.', 'THIRD-PARTY-LICENSE': BSD }, tag: '1.0.0-Beta' },
      { files: { LICENSE: BSD }, tag: 'v2' },
      { files: { 'README.md': 'Nothing on terms.' } },
    ]);
    const { parent, read } = clonerOf(github.server.origin);
    const abandoned = join(parent, 'nuget-crawler-clone-old');
    mkdirSync(abandoned);
    utimesSync(abandoned, 0, 0);
    expect(await read('acme/old 1.0.0-beta', 'acme/old 2.0.0')).toMatchObject([
      { text: `${MIT}\n\nNo resale.`, detail: { ref: '1.0.0-Beta', path: 'LICENSE, LICENSE-EXTRA.md' } },
      { type: 'absent' },
    ]);
    expect(readdirSync(parent)).toEqual([]);
  });

  it('serves any number of versions without a ref for the requests of one', async () => {
    const github = await startGithub();
    github.addRepository('acme/lib', [{ files: { LICENSE: MIT } }]);
    const { read } = clonerOf(github.server.origin);
    await read('acme/lib 1.0.0');
    const forOne = github.server.visits.splice(0).length;
    const outcomes = await read(...Array.from({ length: 50 }, (_, n) => `acme/lib 1.0.${n}`));
    expect(outcomes).toMatchObject(Array(50).fill({ text: MIT }));
    expect(github.server.visits).toHaveLength(forOne);
  });

  it('does not prompt for a password, or follow a redirect to another host', async () => {
    const other = await startPages({});
    const github = await startGithub({}, { [`/acme/away.git/${INFO}`]: redirectTo(`${other.origin}/x.git/${INFO}`) });
    const { read } = clonerOf(github.server.origin);
    expect(await read('acme/private 1.0.0')).toEqual([
      { type: 'absent', reason: 'there is no such public repository' },
    ]);
    await expect(read('acme/away 1.0.0')).rejects.toThrow('redirected to another host');
    expect(other.visits).toEqual([]);
  });

  it('is ended and removed when it is too large or too slow', async () => {
    const github = await startGithub();
    github.addRepository('acme/large', [{ files: { LICENSE: randomBytes(2 ** 21).toString('base64') } }]);
    const large = clonerOf(github.server.origin);
    await expect(large.read('acme/large 1.0.0')).rejects.toThrow('over the limit of 1 MiB');
    const slow = clonerOf((await startSite(never)).origin, { timeMs: 300 });
    await expect(slow.read('acme/slow 1.0.0')).rejects.toThrow('took too long');
    expect([...readdirSync(large.parent), ...readdirSync(slow.parent)]).toEqual([]);
  });
});
