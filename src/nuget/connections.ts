import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import type { TLSSocket } from 'node:tls';
import { promisify } from 'node:util';
import type * as Undici from 'undici';
import type { buildConnector, Dispatcher, Pool } from 'undici';
import { readProxies } from '../support/proxies.js';
import { Http2Sessions, TurnedAway, type AnswerHandler, type Get } from './http2-sessions.js';

// Loaded on first use: it is a fifth of the start of a command that only reads the copy.
const undici = (): typeof Undici => createRequire(import.meta.url)('undici') as typeof Undici;

/** For each origin. */
const MOST_HTTP1_CONNECTIONS = 500;
/** Longer than the gaps in a crawl, and shorter than the minute after which many servers hang up. */
const KEEP_ALIVE_MS = 50_000;

/** Kept-alive connections through the proxy settings: a few where the server speaks HTTP/2, and a bounded pool otherwise. */
export class Connections {
  private readonly http1: Dispatcher;
  private readonly http2 = new Map<string, Http2Sessions>();
  /** As of each origin's last handshake. */
  private readonly speaksHttp2 = new Set<string>();

  constructor(private readonly timeoutMs: number) {
    const { Agent, EnvHttpProxyAgent } = undici();
    const settings = {
      connectTimeout: timeoutMs,
      headersTimeout: timeoutMs,
      bodyTimeout: timeoutMs,
      keepAliveTimeout: KEEP_ALIVE_MS,
      factory: (origin: string | URL, options: object): Dispatcher => this.openPool(origin, options),
    };
    const proxies = readProxies(process.env);
    // Many proxies refuse CONNECT to port 80, so plain http is forwarded instead.
    this.http1 =
      proxies.httpProxy || proxies.httpsProxy
        ? new EnvHttpProxyAgent({ ...settings, ...proxies, proxyTunnel: false, requestTls: { allowH2: true } })
        : new Agent(settings);
  }

  dispatch(request: Get, handler: AnswerHandler): void {
    const sessions = this.speaksHttp2.has(request.origin) ? this.http2.get(request.origin) : undefined;
    (sessions ?? this.http1).dispatch(request, handler);
  }

  async close(): Promise<void> {
    for (const sessions of this.http2.values()) sessions.close();
    await this.http1.destroy();
  }

  /** A handshake that ends in HTTP/2 gives its socket to the sessions, and its request is sent again there. */
  private openPool(address: string | URL, options: Pool.Options): Pool {
    const { buildConnector, Pool } = undici();
    const { origin } = new URL(address);
    const connector =
      typeof options.connect === 'function'
        ? options.connect
        : buildConnector({ allowH2: true, timeout: this.timeoutMs });
    const connect: buildConnector.connector = (target, callback) =>
      connector(target, (...outcome) => {
        const [, socket] = outcome;
        if (!socket || !this.notesHttp2(origin, socket)) return callback(...outcome);
        this.sessionsTo(origin, () => promisify(connector)(target) as Promise<Socket>).adopt(socket);
        callback(new TurnedAway('the server speaks HTTP/2'), null);
      });
    return new Pool(origin, { ...options, connections: MOST_HTTP1_CONNECTIONS, connect });
  }

  private sessionsTo(origin: string, handshake: () => Promise<Socket>): Http2Sessions {
    const openSocket = async (): Promise<Socket> => {
      const socket = await handshake();
      if (this.notesHttp2(origin, socket)) return socket;
      socket.destroy();
      throw new TurnedAway('the server speaks only HTTP/1.1 now');
    };
    const sessions =
      this.http2.get(origin) ??
      new Http2Sessions({ origin, openSocket, timeoutMs: this.timeoutMs, keepAliveMs: KEEP_ALIVE_MS });
    this.http2.set(origin, sessions);
    return sessions;
  }

  private notesHttp2(origin: string, socket: Socket): boolean {
    const isHttp2 = (socket as TLSSocket).alpnProtocol === 'h2';
    if (isHttp2) this.speaksHttp2.add(origin);
    else this.speaksHttp2.delete(origin);
    return isHttp2;
  }
}
