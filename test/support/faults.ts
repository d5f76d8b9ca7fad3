import { once } from 'node:events';
import { createServer as createHttpServer, get } from 'node:http';
import { connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';
import type { SampleFeed, SampleRequest } from '../../src/local/sample-feed/server.js';

/** An intercept that answers the matching requests with this status. */
export const refuse =
  (status: number, matches: (request: SampleRequest) => boolean = () => true) =>
  (request: SampleRequest) =>
    matches(request) && Boolean(request.response.writeHead(status).end());

export const leafOf =
  (lowerId: string) =>
  ({ kind, path }: SampleRequest) =>
    kind === 'leaf' && path.includes(`/${lowerId}.`);

/** Keeps back the answer to the first leaf asked for. `release` appears when that request has come. */
export function holdFirstLeaf(feed: SampleFeed) {
  const held: { release?: () => void } = {};
  feed.intercept = ({ kind, body, response }) => {
    if (kind !== 'leaf' || held.release) return false;
    held.release = () => response.end(JSON.stringify(body));
    return true;
  };
  return held;
}

/** A relay to the test's MySQL that can be cut, since the server itself is shared with other tests. */
export async function startRelay(databaseUrl: string) {
  const target = new URL(databaseUrl);
  const sockets = new Set<Socket>();
  let isCut = false;
  const server = createServer((client) => {
    if (isCut) return client.resetAndDestroy();
    const upstream = connect(Number(target.port), target.hostname);
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from);
      from
        .on('error', () => to.destroy())
        .on('close', () => to.destroy())
        .pipe(to);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    cut();
    server.close();
  });
  const url = new URL(databaseUrl);
  url.port = String(server.address().port);
  return { url: url.href, cut, mend: () => void (isCut = false) };
}

/** A forward proxy for the sample feed, which answers 403 when `blocks` says so. */
export async function startProxy(blocks: (url: string) => boolean) {
  const server = createHttpServer(({ url = '' }, response) => {
    if (blocks(url) || new URL(url).hostname !== '127.0.0.1') response.writeHead(403).end('Blocked by policy');
    else {
      const upstream = get(url, (answer) => answer.pipe(response.writeHead(answer.statusCode!, answer.headers)));
      upstream.on('error', () => response.destroy());
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
