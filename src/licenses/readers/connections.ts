import { isIP, type LookupFunction } from 'node:net';
import { Agent, EnvHttpProxyAgent, type Dispatcher } from 'undici';
import { readProxies, type Proxies } from '../../support/proxies.js';
import { publicAddressesOf } from './guard.js';

interface Connection {
  dispatcher: Dispatcher;
  /** Where to connect, which need not be how the URL spells it. */
  origin: string;
}

/** The socket gets the very addresses that were checked, so a name cannot change its answer in between. */
const guardedLookup: LookupFunction = (hostname, { all }, callback) => {
  publicAddressesOf(hostname).then(
    (addresses) => (all ? callback(null, addresses) : callback(null, addresses[0].address, addresses[0].family)),
    (error: Error) => callback(error, ''),
  );
};

/** The ways out of this process, with and without the guard and a proxy. */
export class Connections {
  private readonly unguarded: Dispatcher;
  private readonly direct = new Agent({ connect: { lookup: guardedLookup } });
  private readonly tunnel: Dispatcher;
  private readonly proxies: Proxies;

  constructor(env: NodeJS.ProcessEnv) {
    this.proxies = readProxies(env);
    this.unguarded = new EnvHttpProxyAgent({ ...this.proxies, proxyTunnel: false });
    this.tunnel = new EnvHttpProxyAgent({ ...this.proxies, noProxy: '', proxyTunnel: true });
  }

  async to(url: URL, guarded: boolean): Promise<Connection> {
    if (!guarded) return { dispatcher: this.unguarded, origin: url.origin };
    const isAddress = isIP(url.hostname.replace(/^\[|\]$/g, '')) !== 0;
    const isProxied = this.isProxied(url);
    if (!isAddress && !isProxied) return { dispatcher: this.direct, origin: url.origin };
    // A proxy would look the name up again, so it is asked for a tunnel to the address that was checked.
    const addresses = await publicAddressesOf(url.hostname);
    const { address, family } = addresses.find((each) => each.family === 4) ?? addresses[0];
    const pinned = new URL(url.origin);
    pinned.hostname = family === 6 ? `[${address}]` : address;
    return { dispatcher: isProxied ? this.tunnel : this.direct, origin: pinned.origin };
  }

  async close(): Promise<void> {
    await Promise.all([this.unguarded, this.direct, this.tunnel].map((dispatcher) => dispatcher.destroy()));
  }

  private isProxied({ protocol, hostname, host }: URL): boolean {
    const { httpProxy, httpsProxy, noProxy } = this.proxies;
    const exempt = noProxy.toLowerCase().match(/[^\s,]+/g) ?? [];
    const covers = (entry: string): boolean =>
      entry === '*' || [hostname, host].some((name) => `.${name}`.endsWith(`.${entry.replace(/^\*?\./, '')}`));
    return (protocol === 'https:' ? httpsProxy : httpProxy) !== '' && !exempt.some(covers);
  }
}
