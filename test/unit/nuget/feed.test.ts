import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { gzipSync } from 'node:zlib';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { Feed, MAX_DOCUMENT_BYTES } from '../../../src/nuget/feed.js';

async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

function client(concurrency = 8, requestTimeoutMs = 20_000) {
  const feed = new Feed({ source: 'http://127.0.0.1/unused', concurrency, requestTimeoutMs, maxRetryAfterMs: 60_000 });
  onTestFinished(() => feed.close());
  return (url: string) => feed.json(url, (document) => document);
}

afterEach(() => vi.unstubAllEnvs());

describe('the feed client', () => {
  it('follows a redirect, unzips, drops a byte order mark and says who it is', async () => {
    const origin = await serve((request, response) => {
      if (request.url === '/old') response.writeHead(302, { location: '/new' }).end();
      else
        response
          .writeHead(200, { 'content-encoding': 'gzip' })
          .end(gzipSync(`\uFEFF"${request.headers['user-agent']}"`));
    });
    expect(await client()(`${origin}/old`)).toMatchObject({
      ok: true,
      value: expect.stringMatching(/^nuget-crawler\/\d/),
    });
  });

  it.each<[string, RequestListener, object]>([
    ['404', (_, response) => response.writeHead(404).end(), { reason: 'not-found', transient: false }],
    ['410', (_, response) => response.writeHead(410).end(), { reason: 'gone', transient: false }],
    [
      '429',
      (_, response) => response.writeHead(429, { 'retry-after': '7' }).end(),
      { transient: true, retryAfterMs: 7000 },
    ],
    [
      'a 503 that asks for a year',
      (_, response) => response.writeHead(503, { 'retry-after': '31536000' }).end(),
      { transient: true, retryAfterMs: 60_000 },
    ],
    ['a reset', (_, response) => response.destroy(), { reason: 'unavailable', transient: true }],
    ['cut JSON', (_, response) => response.end('{"a'), { reason: 'malformed', transient: true }],
    [
      'cut gzip',
      (_, response) => response.end(gzipSync('{}').subarray(0, 12)),
      { reason: 'malformed', transient: true },
    ],
    [
      'a redirect loop',
      (_, response) => response.writeHead(301, { location: '/' }).end(),
      { message: 'more than 10 redirects' },
    ],
    [
      'a redirect to a file',
      (_, response) => response.writeHead(301, { location: 'file:///x' }).end(),
      { reason: 'malformed' },
    ],
    ['too many bytes', (_, response) => response.end(Buffer.alloc(MAX_DOCUMENT_BYTES + 1)), { reason: 'too-large' }],
    [
      'a gzip bomb',
      (_, response) => response.end(gzipSync(Buffer.alloc(MAX_DOCUMENT_BYTES + 1))),
      { reason: 'too-large' },
    ],
  ])('reports %s as a value', async (_, listener, expected) => {
    expect(await client()(await serve(listener))).toMatchObject({ ok: false, ...expected });
  });

  it('gives up on a source that stays silent', async () => {
    expect(await client(1, 100)(await serve(() => undefined))).toMatchObject({
      reason: 'unavailable',
      transient: true,
    });
  });

  it('gives a chain of slow redirects one deadline', async () => {
    const origin = await serve((_, response) => {
      const timer = setInterval(() => response.writeProcessing(), 10);
      setTimeout(() => response.writeHead(302, { location: '/' }).end(), 150);
      response.on('close', () => clearInterval(timer));
    });
    expect(await client(1, 300)(origin)).toMatchObject({ message: 'no whole answer within 0.6 s', transient: true });
  });

  it('reads more large bodies than may be held at once, on connections that it keeps', async () => {
    const ports = new Set();
    const body = JSON.stringify('x'.repeat(3_000_000));
    const origin = await serve((request, response) => ports.add(request.socket.remotePort) && response.end(body));
    const get = client(6);
    const answers = await Promise.all(Array.from({ length: 30 }, async () => (await get(origin)).value.length));
    expect(answers).toEqual(Array(30).fill(3_000_000));
    expect(ports.size).toBeLessThanOrEqual(12);
  });

  it('goes through HTTP_PROXY, except for NO_PROXY', async () => {
    const [proxied, direct] = [await serve((_, r) => r.end('"origin"')), await serve((_, r) => r.end('"origin"'))];
    vi.stubEnv('http_proxy', await serve((request, response) => response.end(`"proxy for ${request.url}"`)));
    vi.stubEnv('no_proxy', new URL(direct).host);
    const get = client();
    expect([(await get(`${proxied}/a`)).value, (await get(direct)).value]).toEqual([
      `proxy for ${proxied}/a`,
      'origin',
    ]);
  });

  it('takes a proxy without a scheme, and names the variable of one that is no address', async () => {
    vi.stubEnv('no_proxy', '');
    vi.stubEnv('http_proxy', new URL(await serve((_, response) => response.end('"proxy"'))).host);
    expect((await client()(await serve((_, response) => response.end('"origin"')))).value).toBe('proxy');
    for (const wrong of ['me:secret@:80', 'ftp://127.0.0.1']) {
      vi.stubEnv('https_proxy', wrong);
      expect(client).toThrow(/^https_proxy must be host:port, or an http, https or socks5 URL\.$/);
    }
  });
});
