// Runs the built product as a user would, with default settings, in a home of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { performance } from 'node:perf_hooks';
import process from 'node:process';
import { createInterface } from 'node:readline';
import { fileURLToPath, URL } from 'node:url';
import { acquireServices, runningServices } from '../dist/local/services.js';
import { createLog } from '../dist/support/log.js';
import { openDatabase } from '../dist/db/open.js';
import { watchUsage } from './usage.js';

const THIS_BUILD = fileURLToPath(new URL('..', import.meta.url));
const PASSED_ON = /^(PATH|HOME|TMPDIR|XDG_CACHE_HOME|NUGET_CRAWLER_CACHE|NUGET_CONCURRENCY|NUGET_WINDOW)$/;

/** A build is a folder that holds a built `dist`. */
export function setUpProduct(source, extraEnv = {}, defaultBuild = THIS_BUILD) {
  const home = mkdtempSync(join(tmpdir(), 'nuget-crawler-bench-'));
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name))),
    NUGET_SOURCE: source,
    NUGET_CRAWLER_HOME: home,
    GITHUB_API_URL: new URL('/no-github-api', source).href,
    GITHUB_SERVER_URL: new URL('/no-github', source).href,
    LOG_LEVEL: 'error',
    ...extraEnv,
  };

  /** `done` fails unless the command exits with one of `codes`. With `onLine`, its output is not kept. */
  function start(args, { codes = [0], onLine, build = defaultBuild } = {}) {
    const startedAt = performance.now();
    const child = spawn(join(build, 'dist/cli/main.js'), args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
    const usage = watchUsage(child.pid);
    const lines = [];
    createInterface({ input: child.stdout }).on('line', onLine ?? ((line) => lines.push(line)));
    const done = once(child, 'close').then(([code]) => {
      if (!codes.includes(code)) throw new Error(`${args.join(' ')} exited with ${code}\n${lines.join('\n')}`);
      return { seconds: (performance.now() - startedAt) / 1000, usage: usage(), stdout: lines.join('\n') };
    });
    return { done, stop: () => (child.kill('SIGINT'), done) };
  }

  let lease, db;
  return {
    home,
    source,
    start,
    run: (args, options) => start(args, options).done,
    trust(certificate) {
      env.NODE_EXTRA_CA_CERTS = join(home, 'feed.pem');
      writeFileSync(env.NODE_EXTRA_CA_CERTS, certificate);
    },
    /** Joins the services, or starts them, and keeps them up between commands. */
    async holdServices() {
      const log = createLog({ logLevel: 'warn', logFormat: 'text' });
      lease = await acquireServices({ home, mysql: true, temporal: true, log });
      db = await openDatabase(lease.databaseUrl);
      return { ...lease, ...(await runningServices(home)), db };
    },
    async close({ keep = false } = {}) {
      await db?.close();
      await lease?.release({ wait: true });
      if (!keep) rmSync(home, { recursive: true, force: true });
    },
  };
}
