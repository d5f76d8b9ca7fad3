import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface Visit {
  path: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
  at: number;
}

export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  body?: string | Buffer | object;
}

/** Undefined is a 404. */
export type Responder = (visit: Visit, request: IncomingMessage) => Reply | undefined | Promise<Reply | undefined>;

export const never = () => new Promise<never>(() => undefined);
export const redirectTo = (location: string, status = 302): Reply => ({ status, headers: { location } });
export const html = (body: string): Reply => ({ headers: { 'content-type': 'text/html; charset=utf-8' }, body });

/** A server on loopback that lasts as long as the test, and remembers its visits. */
export async function startSite(respond: Responder) {
  const visits: Visit[] = [];
  const serve = async (request: IncomingMessage, response: ServerResponse) => {
    const visit = { path: request.url!, headers: request.headers, at: Date.now(), body: await buffer(request) };
    visits.push(visit);
    const { status = 200, headers, body = '' } = (await respond(visit, request)) ?? { status: 404 };
    response
      .writeHead(status, headers)
      .end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  };
  const server = createServer((request, response) => void serve(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { server, port, origin: `http://127.0.0.1:${port}`, visits, paths: () => visits.map(({ path }) => path) };
}

export const startPages = (pages: Record<string, Reply>) => startSite(({ path }) => pages[path]);

/** An OpenAI-compatible endpoint whose reply depends on the license text it is sent. */
export async function startModel(replyTo: (text: string) => string) {
  const texts: string[] = [];
  const site = await startSite(({ path, body }) => {
    if (path !== '/v1/chat/completions') return undefined;
    const { text } = JSON.parse(JSON.parse(body.toString()).messages.at(-1).content);
    texts.push(text);
    return { body: { choices: [{ message: { role: 'assistant', content: replyTo(text) } }] } };
  });
  return { ...site, texts, env: { LLM_BASE_URL: `${site.origin}/v1`, LLM_MODEL: 'mock-1', LLM_API_KEY: 'model-key' } };
}
