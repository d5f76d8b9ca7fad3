import { execFileSync, spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { startSite, type Reply, type Responder, type Visit } from './sites.js';

const GIT_ENV = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: '/dev/null' };

export const NOT_FOUND: Reply = { status: 404, body: { message: 'Not Found' } };

/** The license API's 200, with the fields, the wrapped base64 and the weak ETag that GitHub sends. */
export function licenseAnswer(text: string, { id = 'MIT' as string | null, path = 'LICENSE' } = {}): Reply {
  return {
    headers: { etag: `W/"${hash('md5', text)}"`, 'content-type': 'application/json; charset=utf-8' },
    body: {
      name: path,
      path,
      url: `http://127.0.0.1/repos/owner/repo/contents/${path}?ref=main`,
      content: Buffer.from(text)
        .toString('base64')
        .replace(/.{1,60}/g, '$&\n'),
      encoding: 'base64',
      license: id && { key: id.toLowerCase(), spdx_id: id },
    },
  };
}

export function quotaHeaders(remaining: number, resetsInSeconds = 3600) {
  const reset = Math.floor(Date.now() / 1000) + resetsInSeconds;
  return { 'x-ratelimit-remaining': String(remaining), 'x-ratelimit-reset': String(reset) };
}

export const quotaUsedUp = (): Reply => ({
  status: 403,
  headers: quotaHeaders(0),
  body: { message: 'API rate limit exceeded' },
});

/**
 * GitHub on loopback: the API answers from `licenses`, by repository or by path, and the server has raw `files` and
 * real git repositories.
 */
export async function startGithub(licenses: Record<string, Reply> = {}, files: Record<string, Reply> = {}) {
  const root = mkdtempSync(join(tmpdir(), 'nuget-crawler-github-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const fromApi: Responder = ({ path, headers }) => {
    const reply = licenses[path.replace(/^\/repos\/(.+)\/license$/, '$1')] ?? NOT_FOUND;
    const isUnchanged = reply.headers?.etag !== undefined && reply.headers.etag === headers['if-none-match'];
    return {
      ...reply,
      ...(isUnchanged && { status: 304, body: '' }),
      headers: { ...quotaHeaders(4000), ...reply.headers },
    };
  };
  const api = await startSite(fromApi);
  const server = await startSite(
    (visit, request) =>
      files[visit.path] ?? (visit.path.includes('.git/') ? serveGit(root, visit, request) : undefined),
  );
  return {
    api,
    server,
    licenses,
    env: { GITHUB_API_URL: api.origin, GITHUB_SERVER_URL: server.origin, GITHUB_TOKEN: 'github-token' },
    addRepository: (name: string, commits: Commit[]) => createRepository(join(root, `${name}.git`), commits),
  };
}

interface Commit {
  files: Record<string, string>;
  tag?: string;
}

/** Returns the commits' ids. */
function createRepository(folder: string, commits: Commit[]) {
  const git = (args: string[], input?: string) => execFileSync('git', args, { env: GIT_ENV, input, encoding: 'utf8' });
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const stream = commits.flatMap(({ files, tag }, n) => [
    `commit refs/heads/main\nmark :${n + 1}\ncommitter Test <test@example.invalid> ${n + 1} +0000\n${data('Change')}`,
    'deleteall\n',
    ...Object.entries(files).map(([name, text]) => `M 100644 inline ${name}\n${data(text)}`),
    tag ? `reset refs/tags/${tag}\nfrom :${n + 1}\n` : '',
    `get-mark :${n + 1}\n`,
  ]);
  git(['init', '-q', '--bare', '--template=', '--initial-branch=main', folder]);
  return git(['-C', folder, 'fast-import', '--quiet'], stream.join('')).trim().split('\n');
}

async function serveGit(root: string, { path, headers, body }: Visit, { method }: IncomingMessage): Promise<Reply> {
  const { pathname, search } = new URL(path, 'http://127.0.0.1');
  const settings = ['-c', 'uploadpack.allowFilter=true', '-c', 'uploadpack.allowAnySHA1InWant=true'];
  const backend = spawn('git', [...settings, 'http-backend'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {
      ...GIT_ENV,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: headers['git-protocol'] as string,
      REQUEST_METHOD: method,
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      CONTENT_TYPE: headers['content-type'],
      HTTP_CONTENT_ENCODING: headers['content-encoding'],
    },
  });
  if (body.length > 0) backend.stdin.end(body);
  const output = await buffer(backend.stdout);
  const end = output.indexOf('\r\n\r\n');
  const lines = output.toString('utf8', 0, end).split('\r\n');
  const { Status = '200', ...fields } = Object.fromEntries(lines.map((line) => line.split(': ')));
  // GitHub asks for a password rather than admit that a repository does not exist.
  if (parseInt(Status) === 404) return { status: 401, headers: { 'www-authenticate': 'Basic realm="GitHub"' } };
  return { status: parseInt(Status), headers: fields, body: output.subarray(end + 4) };
}
