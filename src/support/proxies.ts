import { InputError } from './errors.js';

/** An empty one is not set. */
export interface Proxies {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
}

export function readProxies(env: NodeJS.ProcessEnv): Proxies {
  const nameOf = (lowerCase: string): string => (env[lowerCase] === undefined ? lowerCase.toUpperCase() : lowerCase);
  const proxyIn = (variable: string): string => {
    const text = env[variable]?.trim();
    if (!text) return '';
    // curl and git take a bare host:port as well.
    const url = text.includes('://') ? text : `http://${text}`;
    if (/^(?:https?|socks5?):$/.test(URL.parse(url)?.protocol ?? '')) return url;
    // The value may hold a password, so it is not shown.
    throw new InputError(`${variable} must be host:port, or an http, https or socks5 URL.`);
  };
  const httpProxy = proxyIn(nameOf('http_proxy'));
  return { httpProxy, httpsProxy: proxyIn(nameOf('https_proxy')) || httpProxy, noProxy: env[nameOf('no_proxy')] ?? '' };
}
