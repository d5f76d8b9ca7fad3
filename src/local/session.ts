import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../db/database.js';
import { migrate, type SchemaChange } from '../db/migrate.js';
import { openDatabase } from '../db/open.js';
import { readState } from '../db/state.js';
import { createLog, type Log } from '../support/log.js';
import { NUGET_ORG, type Settings } from '../support/settings.js';
import type { Endpoints } from './protocol.js';
import { acquireServices, type ServiceLease } from './services.js';

/** Loading blocks this process, so the services' supervisor is started first. That saves a cold start about 0.3 s. */
const HEAD_START_MS = 300;

export interface SessionOptions {
  /** Whether to upgrade an older schema also where an older worker may run, as on an external database. */
  upgrade?: boolean;
  /** Whether to start the embedded Temporal beside MySQL, rather than when it is first used. */
  temporal?: boolean;
  /** Whether `close` waits until embedded services that nobody else uses have stopped. */
  waitForStop?: boolean;
  /** Loads what the work will need, while embedded services start. */
  meanwhile?: () => Promise<unknown>;
  /** Is given each wait for the embedded services to start or stop. */
  waitForEmbedded?: <T>(wait: Promise<T>) => Promise<T>;
  /** Closes the connections to MySQL, even under running statements, and ends an installation of the services. */
  disconnect?: AbortSignal;
}

export interface Session {
  settings: Settings;
  log: Log;
  db: Database;
  /** Of the external MySQL or the embedded one. It holds the password. */
  databaseUrl: string;
  schema: SchemaChange;
  source: string;
  /** Starts the embedded Temporal, or joins the running one, and keeps it up until `close`. */
  embeddedTemporal: (meanwhile?: () => Promise<unknown>) => Promise<Endpoints>;
  /** Aborts when the embedded services must stop, as before a full disk. `close` then throws the reason. */
  failed: AbortSignal;
  close: () => Promise<void>;
}

/** Opens a database that is ready for use, starting the embedded MySQL if need be. */
export async function openSession(settings: Settings, options: SessionOptions = {}): Promise<Session> {
  const { waitForEmbedded = (wait) => wait } = options;
  const log = createLog(settings);
  const leases: ServiceLease[] = [];
  const failure = new AbortController();
  const acquire = async (mysql: boolean, temporal: boolean, meanwhile = options.meanwhile): Promise<ServiceLease> => {
    const acquiring = acquireServices({ home: settings.home, mysql, temporal, log, signal: options.disconnect });
    // A failure here comes again where the result is needed.
    void Promise.allSettled([sleep(HEAD_START_MS, undefined, { ref: false }).then(meanwhile)]);
    const lease = await waitForEmbedded(acquiring);
    leases.push(lease);
    lease.failed.addEventListener('abort', () => failure.abort(lease.failed.reason));
    return lease;
  };
  const open = (url: string): Promise<Database> => openDatabase(url, { timeoutMs: settings.databaseTimeout, log });
  // An external database is tried first, so that a wrong password does not wait for Temporal to start.
  let db = settings.databaseUrl === undefined ? undefined : await open(settings.databaseUrl);
  const close = async (): Promise<void> => {
    await db?.close();
    for (const lease of leases.splice(0)) await waitForEmbedded(lease.release({ wait: options.waitForStop }));
    failure.signal.throwIfAborted();
  };
  try {
    const mysql = db === undefined;
    const temporal = options.temporal === true && settings.temporalAddress === undefined;
    const services = mysql || temporal ? await acquire(mysql, temporal) : null;
    const databaseUrl = settings.databaseUrl ?? services?.databaseUrl ?? '';
    db ??= await open(databaseUrl);
    options.disconnect?.addEventListener('abort', () => void db?.close());
    // An older worker would go on writing, and leave out what the new schema adds.
    const upgrade = options.upgrade === true || (mysql && !services?.isSharedWithOtherRelease);
    const schema = await migrate(db, { upgrade, source: settings.source });
    const source = settings.source ?? (await readState(db)).source ?? NUGET_ORG;
    const embeddedTemporal: Session['embeddedTemporal'] = (meanwhile) =>
      temporal && services ? Promise.resolve(services) : acquire(false, true, meanwhile);
    return { settings, log, db, databaseUrl, schema, source, embeddedTemporal, failed: failure.signal, close };
  } catch (error) {
    await close();
    throw error;
  }
}
