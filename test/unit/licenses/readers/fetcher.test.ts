import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { canonicalUrl } from '../../../../src/licenses/canonical-url.js';
import { Fetcher, MAX_BODY_BYTES, type FetchRequest } from '../../../../src/licenses/readers/fetcher.js';
import { isPublicAddress } from '../../../../src/licenses/readers/guard.js';
import { partitionOf } from '../../../../src/licenses/frontier/partitions.js';
import { Feed } from '../../../../src/nuget/feed.js';
import { never, redirectTo, startPages, startSite } from '../../../support/sites.js';

function fetcherWith(allowPrivateHosts: boolean, env = {}, contact?: string) {
  const fetcher = new Fetcher({ allowPrivateHosts, env, contact });
  onTestFinished(() => fetcher.close());
  return (url: string, more: Partial<FetchRequest> = {}) =>
    fetcher.fetch({ url, signal: new AbortController().signal, ...more });
}

describe('isPublicAddress', () => {
  it('refuses every kind of address that is not public', () => {
    const v4 = [
      '127.0.0.1',
      '10.1.2.3',
      '172.16.0.1',
      '192.168.1.1',
      '169.254.0.1',
      '100.64.0.1',
      '0.0.0.0',
      '224.0.0.1',
    ];
    const v6 = ['::', '::1', 'fe80::1', 'fd00::1', '::ffff:10.0.0.1', '::7f00:1', '64:ff9b::a00:1', '2002:7f00:1::'];
    expect([...v4, ...v6, '255.255.255.255', 'localhost', ''].filter(isPublicAddress)).toEqual([]);
  });

  it.each(['172.32.0.1', '11.0.0.1', '2606:4700::1', '::ffff:11.0.0.1'])('accepts %s', (address) => {
    expect(isPublicAddress(address)).toBe(true);
  });
});

describe('the fetcher', () => {
  it('does not connect to loopback, however it is spelled, and not through a proxy either', async () => {
    const site = await startPages({ '/': { body: 'secret' } });
    let connections = 0;
    site.server.on('connection', () => connections++);
    for (const fetch of [fetcherWith(false), fetcherWith(false, { HTTP_PROXY: site.origin })]) {
      for (const host of ['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]']) {
        await expect(fetch(`http://${host}:${site.port}/`)).rejects.toThrow('is not a public address');
      }
    }
    expect(connections).toBe(0);
    expect((await fetcherWith(true)(site.origin)).body.toString()).toBe('secret');
  });

  it('lets a configured endpoint be private, but not what it redirects to', async () => {
    const other = await startPages({});
    const endpoint = await startPages({ '/in': redirectTo('/ok'), '/ok': {}, '/out': redirectTo(other.origin) });
    const fetch = fetcherWith(false);
    expect(await fetch(`${endpoint.origin}/in`, { endpoint: {} })).toMatchObject({ status: 200 });
    await expect(fetch(`${endpoint.origin}/out`, { endpoint: {} })).rejects.toThrow('is not a public address');
    expect(other.visits).toEqual([]);
  });

  it('limits schemes, redirects, size and time', async () => {
    const tooMuch = Buffer.alloc(MAX_BODY_BYTES + 1);
    const gzipped = (body: Buffer | string) => ({ headers: { 'content-encoding': 'gzip' }, body: gzipSync(body) });
    const site = await startPages({
      '/loop': redirectTo('/loop'),
      '/data': redirectTo('data:text/plain,MIT'),
      '/large': { body: tooMuch },
      '/swelling': gzipped(tooMuch),
      '/small': gzipped('terms'),
    });
    const fetch = fetcherWith(true);
    await expect(fetch(`${site.origin}/loop`)).rejects.toThrow('more than 5 redirects');
    expect(site.visits).toHaveLength(6);
    await expect(fetch(`${site.origin}/data`)).rejects.toThrow('data: is not http or https');
    await expect(fetch(`${site.origin}/large`)).rejects.toThrow('over the limit of 4 MiB');
    await expect(fetch(`${site.origin}/swelling`)).rejects.toThrow('over the limit of 4 MiB');
    expect((await fetch(`${site.origin}/small`)).body.toString()).toBe('terms');
    await expect(fetch((await startSite(never)).origin, { timeLimitMs: 100 })).rejects.toThrow('no whole answer');
  });

  it.each([
    ['endless 102s', '', 'HTTP/1.1 102 Processing\r\n\r\n'],
    ['headers that drip', 'HTTP/1.1 200 OK\r\nx-slow: ', 'a'],
    ['a body that drips', 'HTTP/1.1 200 OK\r\ncontent-length: 1000000\r\n\r\n', 'a'],
  ])('hangs up on %s', async (_, start, drop) => {
    let closed: Promise<unknown> | undefined;
    const site = await startSite((_visit, { socket }) => {
      socket.write(start);
      const timer = setInterval(() => socket.write(drop), 10);
      closed = new Promise((resolve) => socket.on('close', resolve)).then(() => clearInterval(timer));
      return never();
    });
    await expect(fetcherWith(true)(site.origin, { timeLimitMs: 500 })).rejects.toThrow('no whole answer in 0.5 s');
    await closed;
  });

  it("sends the operator's contact as text, and so does the feed", async () => {
    const site = await startPages({});
    const contact = 'Ops :) ops@site.test \\';
    await fetcherWith(true, {}, contact)(site.origin);
    const feed = new Feed({ source: site.origin, concurrency: 1, requestTimeoutMs: 20_000, contact });
    await feed.discover().finally(() => feed.close());
    const agent = expect.stringMatching(/^nuget-crawler\/\S+ \([^()]+; \+Ops :\\\) ops@site\.test \\\\\)$/);
    expect(site.visits.map(({ headers }) => headers['user-agent'])).toEqual([agent, agent]);
  });

  it('honours HTTP_PROXY and NO_PROXY', async () => {
    const [site, proxy] = await Promise.all([startPages({}), startPages({})]);
    await fetcherWith(true, { HTTP_PROXY: proxy.origin })(`${site.origin}/proxied`);
    await fetcherWith(true, { HTTP_PROXY: `127.0.0.1:${proxy.port}` })(`${site.origin}/bare`);
    await fetcherWith(true, { HTTP_PROXY: proxy.origin, NO_PROXY: '127.0.0.1' })(`${site.origin}/direct`);
    expect([proxy.paths(), site.paths()]).toEqual([[`${site.origin}/proxied`, `${site.origin}/bare`], ['/direct']]);
  });
});

describe('routing', () => {
  it.each([
    ['HTTP://Site.TEST:80/a/../License.TXT?utm_source=x&v=2#top', 'http://site.test/License.TXT?v=2'],
    [' www.site.test./terms ', 'http://www.site.test/terms'],
    ['https://user:secret@site.test:443', 'https://site.test/'],
    ['ftp://site.test/license', null],
    ['MIT', null],
    [`http://site.test/${'a'.repeat(2000)}`, null],
  ])('gives a URL one spelling (%#)', (url, canonical) => {
    expect(canonicalUrl(url)).toBe(canonical);
  });

  it("keeps a registrable domain's hosts in one partition, and spreads the domains", async () => {
    const partitionsOf = async (hostOf: (n: number) => string) => {
      const sources = Array.from({ length: 50 }, (_, n) => ({ kind: 'web' as const, locator: `http://${hostOf(n)}/` }));
      return new Set(await Promise.all(sources.map(partitionOf)));
    };
    expect((await partitionsOf((n) => `host${n}.site.test`)).size).toBe(1);
    expect((await partitionsOf((n) => `site${n}.test`)).size).toBe(4);
  });
});
