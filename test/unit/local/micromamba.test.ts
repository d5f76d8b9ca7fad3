import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { pinnedBuild } from '../../../src/local/micromamba-builds.js';
import { findProgram } from '../../../src/local/programs.js';
import { InputError } from '../../../src/support/errors.js';
import { findPrograms } from '../../support/programs.js';
import { writeTree } from '../../support/project-tree.js';
import { never, redirectTo, startSite, type Responder } from '../../support/sites.js';

// No setting replaces a sum, so a stand-in for micromamba needs one of its own.
vi.mock('../../../src/local/micromamba-builds.js');

const script = (body: string) => `#!/bin/sh\nPATH=/usr/bin:/bin\n${body}\n`;
// Called as: env create --prefix PREFIX --file FILE
const GENUINE = script('echo "$MAMBA_ROOT_PREFIX" >> "$0.runs"; mkdir -p "$4/bin"; cd "$4/bin"; touch mysqld temporal');
const FORGED = script('touch "$NUGET_CRAWLER_CACHE/forged"');
const ASSET = '/mirror/1.2.3-0/micromamba-linux-64';

let cache: string;
let logged: string[];
const log = pino({}, { write: (line) => void logged.push(JSON.parse(line).msg) });
const installed = (file: string) => join(cache, 'programs', 'bin', file);

function pin(program: string): void {
  const sha256 = createHash('sha256').update(program).digest('hex');
  vi.mocked(pinnedBuild).mockReturnValue({ release: '1.2.3-0', platform: 'linux-64', sha256 });
}

async function startMirror(respond: Responder = () => ({ body: GENUINE })) {
  const mirror = await startSite(respond);
  vi.stubEnv('NUGET_CRAWLER_MICROMAMBA_MIRROR', `${mirror.origin}/mirror/`);
  return mirror;
}

beforeEach(() => {
  cache = writeTree({});
  logged = [];
  pin(GENUINE);
  for (const name of Object.keys(process.env)) if (/_proxy$|^(?:mamba|conda)_/i.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv('PATH', join(cache, 'nothing'));
  vi.stubEnv('NUGET_CRAWLER_CACHE', cache);
  vi.stubEnv('NUGET_CRAWLER_MICROMAMBA_MIRROR', 'none');
});
afterEach(() => void vi.unstubAllEnvs());

test('with no conda tool, micromamba is announced, downloaded and kept to the cache folder', async () => {
  const mirror = await startMirror();
  expect(await findProgram('mysql', log)).toBe(installed('mysqld'));
  expect(logged).toEqual([expect.stringContaining(mirror.origin + ASSET), expect.stringContaining('Installing MySQL')]);
  expect(readFileSync(join(cache, 'micromamba/micromamba.runs'), 'utf8')).toBe(`${cache}/micromamba/root\n`);
});

test('the download goes through the proxy, and follows a redirect to another host as GitHub makes one', async () => {
  const [mirror, blob] = [await startMirror(never), 'http://127.0.0.1:1/blob?signature=a%2Fb'];
  const proxy = await startSite(({ path }) => (path === blob ? { body: GENUINE } : redirectTo(blob)));
  vi.stubEnv('HTTP_PROXY', proxy.origin);
  expect(await findProgram('mysql', log)).toBe(installed('mysqld'));
  expect(proxy.paths()).toEqual([mirror.origin + ASSET, blob]);
});

test("a proxy's refusal of the tunnel is named", async () => {
  const proxy = await startSite(never);
  proxy.server.on('connect', (_, socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  vi.stubEnv('HTTPS_PROXY', proxy.origin);
  vi.stubEnv('NUGET_CRAWLER_MICROMAMBA_MIRROR', 'https://127.0.0.1:1/');
  await expect(findProgram('mysql', log)).rejects.toThrow(/Cannot download .*Proxy.*403/);
});

test('a mirror without the file is named', async () => {
  await startMirror(() => ({ status: 404 }));
  await expect(findProgram('mysql', log)).rejects.toThrow(/Cannot download .*micromamba-linux-64 \(HTTP 404\)/);
});

test('commands that race share one download', async () => {
  const mirror = await startMirror();
  const programs = { mysqld: installed('mysqld'), temporal: installed('temporal') };
  expect(await Promise.all([findPrograms(log), findPrograms(log)])).toEqual([programs, programs]);
  expect(mirror.paths()).toEqual([ASSET]);
});

test('a download with the wrong sum is neither kept nor run', async () => {
  await startMirror(() => ({ body: FORGED }));
  await expect(findProgram('mysql', log)).rejects.toThrow(
    /gave \d+ bytes with the SHA-256 \w{64}, not \w{64}.*login page.*MIRROR.*Install micromamba/,
  );
  expect(readdirSync(cache)).toEqual([]);
});

test('the cached file is used again only while its sum is right', async () => {
  const mirror = await startMirror();
  const reinstall = () => {
    rmSync(join(cache, 'programs'), { recursive: true, force: true });
    return findProgram('mysql', log);
  };
  await reinstall();
  await reinstall();
  expect(mirror.paths()).toEqual([ASSET]);

  writeFileSync(join(cache, 'micromamba/micromamba'), FORGED);
  expect(await reinstall()).toBe(installed('mysqld'));
  expect(mirror.paths()).toEqual([ASSET, ASSET]);
  expect(existsSync(join(cache, 'forged'))).toBe(false);
});

test('an interrupted download leaves nothing', async () => {
  const interrupt = new AbortController();
  await startMirror(() => (interrupt.abort(), never()));
  await expect(findProgram('mysql', log, interrupt.signal)).rejects.toMatchObject({ name: 'AbortError' });
  expect(readdirSync(cache)).toEqual([]);
});

test('an interrupt ends the installer, and its work is not used', async () => {
  const slow = script('mkdir -p "$4/bin"; touch "$4/bin/mysqld"; exec sleep 60');
  pin(slow);
  await startMirror(() => ({ body: slow }));
  const interrupt = new AbortController();
  const finding = findProgram('mysql', log, interrupt.signal);
  await vi.waitUntil(() => existsSync(installed('mysqld')), 20_000);
  interrupt.abort();
  await expect(finding).rejects.toMatchObject({ name: 'AbortError' });
  expect(readdirSync(join(cache, 'programs'))).toEqual(['bin']);
});

test('the lock and the half-written file of a killed command are no obstacle', async () => {
  await startMirror();
  for (const folder of ['micromamba', 'micromamba.lock']) mkdirSync(join(cache, folder));
  utimesSync(join(cache, 'micromamba.lock'), 0, 0);
  writeFileSync(join(cache, 'micromamba/micromamba.partial'), GENUINE.slice(0, 9), { mode: 0o755 });
  expect(await findProgram('mysql', log)).toBe(installed('mysqld'));
});

test('offline, one line gives the cause and what to install', async () => {
  (await startMirror()).server.close();
  await expect(findProgram('mysql', log)).rejects.toThrow(
    /^mysqld is not on PATH.*Cannot download .*ECONNREFUSED.*HTTPS_PROXY.*Install micromamba.*DATABASE_URL.*$/,
  );
});

test('on a platform without a sum, nothing is downloaded', async () => {
  const mirror = await startMirror();
  vi.mocked(pinnedBuild).mockReturnValue(undefined);
  await expect(findProgram('mysql', log)).rejects.toThrow(/No checksum of micromamba is recorded.*Install micromamba/);
  expect(mirror.paths()).toEqual([]);
});

test('a build that cannot run here, as without glibc, is named as the cause', async () => {
  const foreign = '#!/no/such/loader\n';
  pin(foreign);
  await startMirror(() => ({ body: foreign }));
  await expect(findProgram('mysql', log)).rejects.toThrow(/micromamba could not install.*does not run here.*glibc/);
});

test.each([
  ['a folder', /MIRROR must be an http or https URL\.$/],
  ['http://me:secret@127.0.0.1/', /MIRROR must not hold a user name or password\.$/],
])('refuses the mirror %s', async (mirror, message) => {
  vi.stubEnv('NUGET_CRAWLER_MICROMAMBA_MIRROR', mirror);
  const finding = findProgram('mysql', log);
  await expect(finding).rejects.toThrow(InputError);
  await expect(finding).rejects.toThrow(message);
});
