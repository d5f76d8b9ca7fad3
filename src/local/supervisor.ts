import { statSync } from 'node:fs';
import type { Server, Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../support/errors.js';
import { PRODUCT_VERSION } from '../support/product.js';
import { appendToLog } from './bounded-log.js';
import { diskShortage } from './disk.js';
import { logFile, runFolder, SOCKET_NAME, type ServiceName } from './home.js';
import { mysql } from './mysql.js';
import { onMessage, send, type Endpoints, type Programs, type Reply, type Request } from './protocol.js';
import { claimSupervisorSocket } from './socket.js';
import { SupervisedService } from './supervised-service.js';
import { temporal } from './temporal.js';

/** Long enough for a script's next command to load and ask for the services. */
const LINGER_MS = 3_000;
const FIRST_LEASE_WAIT_MS = 10_000;
const HOME_CHECK_MS = 500;
/** Commands stop more tidily while the services still answer. */
const WIND_DOWN_MS = 4_000;
const NO_ENDPOINTS: Endpoints = { databaseUrl: null, temporalAddress: null, temporalUiUrl: null };

/** Owns a home's services: each runs while some command holds a lease on it, and the process exits after the last. */
export class Supervisor {
  readonly #home: string;
  readonly #services: Record<ServiceName, SupervisedService>;
  readonly #leases = new Map<Socket, Programs>();
  #server: Server | null = null;
  #linger: NodeJS.Timeout | undefined;
  /** Counts requests for services, so that a stop can tell whether it was overtaken by one. */
  #acquisitions = 0;
  #isShuttingDown = false;

  constructor(home: string) {
    const warn = (message: string): void => this.#warn(message);
    this.#home = home;
    this.#services = {
      mysql: new SupervisedService(mysql, home, warn),
      temporal: new SupervisedService(temporal, home, warn),
    };
  }

  /** Returns false when the home has a supervisor already. */
  async takeCharge(): Promise<boolean> {
    this.#server = await claimSupervisorSocket(this.#home, (socket) => this.#accept(socket));
    if (!this.#server) return false;
    this.#note(`Supervising as process ${process.pid}.`);
    this.#watchHome();
    for (const service of Object.values(this.#services)) void service.stopOrphan();
    if (this.#acquisitions === 0) this.#stopUnusedAfter(FIRST_LEASE_WAIT_MS);
    return true;
  }

  /** Stops everything, whatever leases are held. */
  async shutDown(reason: string, { homeIsGone = false, endsCommands = false } = {}): Promise<never> {
    this.#isShuttingDown = true;
    this.#note(`Stopping: ${reason}.`);
    for (const socket of this.#leases.keys()) send(socket, { type: 'revoked', reason, endsCommands });
    if (endsCommands) await sleep(WIND_DOWN_MS);
    await Promise.all(Object.values(this.#services).map((service) => service.stop({ kill: homeIsGone })));
    return this.#exit();
  }

  #accept(socket: Socket): void {
    onMessage<Request>(socket, (request) => {
      if (request.type === 'status') send(socket, this.#status());
      if (request.type === 'acquire') void this.#grant(socket, request.programs);
      if (request.type === 'release') void this.#releaseNow(socket);
    });
    socket.on('close', () => {
      if (this.#leases.delete(socket)) this.#stopUnusedAfter(LINGER_MS);
    });
  }

  #status(): Reply {
    const [mysql, temporal] = [this.#services.mysql.running, this.#services.temporal.running];
    const running = {
      supervisorPid: process.pid,
      mysqlPid: mysql?.child.pid ?? null,
      temporalPid: temporal?.child.pid ?? null,
      temporalUiUrl: temporal?.endpoints.temporalUiUrl ?? null,
    };
    const programs = { mysql: mysql?.program, temporal: temporal?.program };
    return { type: 'status', running, programs, version: PRODUCT_VERSION };
  }

  async #grant(socket: Socket, programs: Programs): Promise<void> {
    // The connection closes when this process exits, and the command then starts a new supervisor.
    if (this.#isShuttingDown) return;
    const shortage = diskShortage(this.#home);
    if (shortage) return send(socket, { type: 'refused', reason: `The embedded services cannot start: ${shortage}.` });
    this.#acquisitions++;
    this.#leases.set(socket, programs);
    try {
      const starts = Object.values(this.#services).flatMap((service) => {
        const program = programs[service.kind.name];
        return program ? [service.start(program)] : [];
      });
      const parts = await Promise.all(starts);
      const endpoints = parts.reduce<Endpoints>((all, part) => ({ ...all, ...part }), NO_ENDPOINTS);
      send(socket, { type: 'granted', endpoints });
    } catch (error) {
      if (!this.#leases.has(socket) || this.#isShuttingDown) return;
      this.#note(messageOf(error));
      send(socket, { type: 'refused', reason: messageOf(error) });
    }
  }

  async #releaseNow(socket: Socket): Promise<void> {
    this.#leases.delete(socket);
    await this.#stopUnused();
    socket.end();
  }

  #stopUnusedAfter(delayMs: number): void {
    clearTimeout(this.#linger);
    this.#linger = setTimeout(() => void this.#stopUnused(), delayMs);
  }

  async #stopUnused(): Promise<void> {
    const acquisitions = this.#acquisitions;
    const leases = [...this.#leases.values()];
    const unused = Object.values(this.#services).filter(({ kind }) => !leases.some((lease) => lease[kind.name]));
    await Promise.all(unused.map((service) => service.stop()));
    if (leases.length === 0 && acquisitions === this.#acquisitions) this.#exit();
  }

  #watchHome(): void {
    const socket = join(runFolder(this.#home), SOCKET_NAME);
    const inode = (): number | undefined => statSync(socket, { throwIfNoEntry: false })?.ino;
    const ours = inode();
    const watch = setInterval(() => {
      if (ours !== undefined && inode() === ours) return this.#stopIfDiskIsLow();
      clearInterval(watch);
      // Closing the server would unlink a path that may be a newer supervisor's by now.
      this.#server = null;
      void this.shutDown(`${this.#home} was deleted or moved`, { homeIsGone: true });
    }, HOME_CHECK_MS);
  }

  #stopIfDiskIsLow(): void {
    // Without a lease nothing is being written, and the next command should be told why it is refused.
    const shortage = this.#leases.size > 0 && !this.#isShuttingDown && diskShortage(this.#home);
    if (shortage) void this.shutDown(shortage, { endsCommands: true });
  }

  #exit(): never {
    this.#note('Stopped.');
    this.#server?.close();
    process.exit(0);
  }

  #warn(message: string): void {
    this.#note(message);
    for (const socket of this.#leases.keys()) send(socket, { type: 'warning', message });
  }

  #note(message: string): void {
    appendToLog(logFile(this.#home, 'supervisor'), `${new Date().toISOString()} ${message}`);
  }
}
