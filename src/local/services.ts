import { chmod, mkdir, realpath } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ExplainedError, messageOf } from '../support/errors.js';
import type { Log } from '../support/log.js';
import { PRODUCT_VERSION } from '../support/product.js';
import { logFile, PRIVATE_FOLDER, runFolder, SERVICE_NAMES } from './home.js';
import { Lease } from './lease.js';
import { findProgram } from './programs.js';
import { onMessage, send, type Endpoints, type Programs, type Reply, type RunningServices } from './protocol.js';
import { connectToSupervisor } from './socket.js';

export type { RunningServices };

type Status = Extract<Reply, { type: 'status' }>;

const OTHER_RELEASE_WAIT_MS = 20_000;

export interface ServiceRequest {
  home: string;
  mysql: boolean;
  temporal: boolean;
  log: Log;
  /** Ends a download or an installation of the programs. */
  signal?: AbortSignal;
}

export interface ServiceLease extends Endpoints {
  /** Whether a command of another release keeps the home's MySQL up. */
  isSharedWithOtherRelease?: boolean;
  /** Aborts, with the error to report, when the services are about to stop for want of disk space. */
  failed: AbortSignal;
  /** With `wait`, and when this was the last lease, resolves once the services have stopped. */
  release(options?: { wait?: boolean }): Promise<void>;
}

/** Starts the services asked for, or joins those already running, and keeps them up until released or exit. */
export async function acquireServices(request: ServiceRequest): Promise<ServiceLease> {
  const wanted = SERVICE_NAMES.filter((name) => request[name]);
  if (wanted.length === 0) {
    const { signal: failed } = new AbortController();
    return { databaseUrl: null, temporalAddress: null, temporalUiUrl: null, failed, release: () => Promise.resolve() };
  }
  if (process.platform === 'win32') {
    throw new ExplainedError(
      'The embedded services do not run on Windows. ' +
        'Use WSL or Docker Compose, or set DATABASE_URL and TEMPORAL_ADDRESS.',
    );
  }

  const home = await prepareHome(request.home);
  const status = await settledStatus(home, request);
  const isSharedWithOtherRelease = isOfOtherRelease(status);
  const inUse = status?.programs;
  const programs: Programs = {};
  for (const name of wanted) programs[name] = inUse?.[name] ?? (await findProgram(name, request.log, request.signal));

  const lease = new Lease(home, programs, request.log);
  return {
    ...(await lease.acquire()),
    isSharedWithOtherRelease,
    failed: lease.failed,
    release: (options) => lease.release(options),
  };
}

/** What runs under this home now. Starts nothing, and keeps nothing up. */
export async function runningServices(home: string): Promise<RunningServices | null> {
  return (await askStatus(resolve(home)))?.running ?? null;
}

/** Returns the real path, by which this home's processes are recognised however it was spelt. */
async function prepareHome(home: string): Promise<string> {
  try {
    for (const folder of [runFolder(home), dirname(logFile(home, 'supervisor'))]) {
      await mkdir(folder, PRIVATE_FOLDER);
      await chmod(folder, PRIVATE_FOLDER.mode);
    }
    return await realpath(home);
  } catch (error) {
    throw new ExplainedError(
      `Cannot use ${home} as the home folder (${messageOf(error)}). Choose one that you own with --home.`,
      { cause: error },
    );
  }
}

/** Gives another release's services the time to stop, as they linger after its last command. */
async function settledStatus(home: string, { log, signal }: ServiceRequest): Promise<Status | null> {
  const deadline = Date.now() + OTHER_RELEASE_WAIT_MS;
  let status = await askStatus(home);
  if (isOfOtherRelease(status))
    log.info(`Another release started the services of ${home}. Waiting for its commands to end.`);
  while (isOfOtherRelease(status) && Date.now() < deadline) {
    await sleep(200, undefined, { signal });
    status = await askStatus(home);
  }
  return status;
}

function isOfOtherRelease(status: Status | null): boolean {
  return Boolean(status?.running.mysqlPid) && status?.version !== PRODUCT_VERSION;
}

async function askStatus(home: string): Promise<Status | null> {
  const socket = await connectToSupervisor(home);
  if (!socket) return null;
  return new Promise((resolve) => {
    onMessage<Reply>(socket, (reply) => {
      if (reply.type === 'status') resolve(reply);
      socket.destroy();
    });
    socket.once('close', () => resolve(null));
    send(socket, { type: 'status' });
  });
}
