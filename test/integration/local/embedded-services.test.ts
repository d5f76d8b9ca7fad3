import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Connection } from '@temporalio/client';
import { createConnection } from 'mysql2/promise';
import { pino } from 'pino';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { acquireServices, runningServices, type ServiceLease } from '../../../src/local/services.js';
import { PACKAGE_ROOT } from '../../../src/support/product.js';
import { findPrograms } from '../../support/programs.js';

const BOTH = { mysql: true, temporal: true };
const MYSQL = { mysql: true, temporal: false };
const TEMPORAL = { mysql: false, temporal: true };

const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'nuget-embedded-')));
const logged: string[] = [];
const log = pino({}, { write: (line) => void logged.push(line) });
const leases: ServiceLease[] = [];

const eventually = <Result>(check: () => Result | Promise<Result>) =>
  vi.waitFor(check, { timeout: 90_000, interval: 100 });
const portOf = (address: string | null) => Number(/:(\d+)(\/\w*)?$/.exec(address ?? '')?.[1]);

async function acquire(home: string, wanted = BOTH): Promise<ServiceLease> {
  const lease = await acquireServices({ home, ...wanted, log });
  leases.push(lease);
  return lease;
}

async function releaseAll(): Promise<void> {
  await Promise.all(leases.splice(0).map((lease) => lease.release({ wait: true })));
}

/** The supervisor's, MySQL's and Temporal's, for those that run. */
async function pidsIn(home: string): Promise<number[]> {
  const running = await runningServices(home);
  return [running?.supervisorPid, running?.mysqlPid, running?.temporalPid].filter((pid) => typeof pid === 'number');
}

/** A container's first process may never reap an orphan, so a zombie counts as gone. */
function isAlive(pid: number): boolean {
  const { stdout, error } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  if (error) throw error;
  return /^\s*[^Z\s]/.test(stdout);
}

async function query(lease: Pick<ServiceLease, 'databaseUrl'>, sql: string): Promise<unknown> {
  const connection = await createConnection(lease.databaseUrl!);
  try {
    return (await connection.query(sql))[0];
  } finally {
    await connection.end();
  }
}

async function defaultNamespace(lease: ServiceLease) {
  const connection = await Connection.connect({ address: lease.temporalAddress! });
  try {
    const { namespaceInfo, config } = await connection.workflowService.describeNamespace({ namespace: 'default' });
    return { id: namespaceInfo?.id, retentionDays: Number(config?.workflowExecutionRetentionTtl?.seconds) / 86_400 };
  } finally {
    await connection.close();
  }
}

/** Another process that holds a lease on both services until it is killed. */
async function commandHolding(home: string) {
  const script = `
    const { acquireServices } = await import(process.argv[1]);
    const quiet = () => {};
    await acquireServices({ home: process.argv[2], mysql: true, temporal: true, log: { info: quiet, warn: quiet } });
    console.log('held');
    process.stdin.resume();`;
  const services = new URL('dist/local/services.js', PACKAGE_ROOT).href;
  const command = spawn(process.execPath, ['--input-type=module', '-e', script, services, home]);
  onTestFinished(() => void command.kill('SIGKILL'));
  await once(command.stdout, 'data');
  return command;
}

/** Linux only. Each is a hexadecimal address and port, such as 0100007F:0CEB. */
function listeningAddresses(pid: number): string[] {
  const descriptors = spawnSync('ls', ['-l', `/proc/${pid}/fd`], { encoding: 'utf8' }).stdout;
  return ['/proc/net/tcp', '/proc/net/tcp6']
    .filter((table) => fs.existsSync(table))
    .flatMap((table) => fs.readFileSync(table, 'utf8').split('\n'))
    .map((row) => row.trim().split(/\s+/))
    .filter((fields) => fields[3] === '0A' && descriptors.includes(`socket:[${fields[9]}]`))
    .map((fields) => fields[1]!);
}

beforeAll(() => findPrograms(log));
afterAll(() => fs.rmSync(root, { recursive: true }));

describe('while a lease is held', () => {
  const home = join(root, 'c#?%20', 'a home too deep for the path of a socket '.repeat(3).trim());
  let lease: ServiceLease;

  beforeAll(async () => {
    [lease] = await Promise.all([acquire(home), acquire(home)]);
  });
  afterAll(releaseAll);

  test('commands that raced to start, and a later one, share the same services', async () => {
    const before = await pidsIn(home);
    const later = await acquire(home);
    await later.release({ wait: true });

    expect(new Set(leases.map((each) => `${each.databaseUrl} ${each.temporalAddress}`)).size).toBe(1);
    expect(before).toHaveLength(3);
    expect(await pidsIn(home)).toEqual(before);
  });

  test('MySQL is durable, holds all of Unicode, and has no binary log', async () => {
    const sql = `SELECT @@innodb_flush_log_at_trx_commit AS flush, @@innodb_doublewrite IN ('ON', '1') AS doublewrite,
      @@log_bin AS binlog, @@collation_database AS db, @@collation_server AS server`;
    expect(await query(lease, sql)).toEqual([
      { flush: 1, doublewrite: 1, binlog: 0, db: 'utf8mb4_0900_ai_ci', server: 'utf8mb4_0900_ai_ci' },
    ]);
  });

  test('the only account has a password, which no log, command line or other user can see', async () => {
    const sql = `SELECT user AS name, authentication_string <> '' AS guarded
      FROM mysql.user WHERE account_locked = 'N'`;
    expect(await query(lease, sql)).toEqual([{ name: 'nuget', guarded: 1 }]);

    const logs = fs.readdirSync(join(home, 'logs')).map((file) => fs.readFileSync(join(home, 'logs', file), 'utf8'));
    const commandLines = spawnSync('ps', ['-ww', '-o', 'args=', '-p', (await pidsIn(home)).join()]).stdout.toString();
    expect(commandLines).toContain('--datadir');
    expect([...logs, ...logged, commandLines].join()).not.toContain(new URL(lease.databaseUrl!).password);

    const paths = ['run', 'mysql', 'temporal', 'run/supervisor.sock', 'mysql/password'];
    const modes = paths.map((path) => fs.statSync(join(home, path)).mode & 0o777);
    expect(modes).toEqual([0o700, 0o700, 0o700, 0o600, 0o600]);
  });

  test('Temporal keeps histories for 7 days, and serves its UI', async () => {
    expect(await defaultNamespace(lease)).toMatchObject({ retentionDays: 7 });
    expect((await fetch(lease.temporalUiUrl!)).status).toBe(200);
  });

  test.runIf(process.platform === 'linux')('every listening port is on loopback', async () => {
    const [supervisor, mysql, temporal] = (await pidsIn(home)).map(listeningAddresses);
    expect(supervisor).toEqual([]);
    expect(mysql).toHaveLength(1);
    expect(temporal!.length).toBeGreaterThanOrEqual(2);
    for (const address of [...mysql!, ...temporal!]) expect(address).toMatch(/^0100007F:/);
  });

  test('the redo log grows with the tables', async ({ skip }) => {
    const variables = await query(lease, "SHOW VARIABLES LIKE 'innodb_redo_log_capacity'");
    skip((variables as unknown[]).length === 0, 'MySQL before 8.0.30 cannot resize it');
    const capacity = 'SELECT @@innodb_redo_log_capacity > 64 * 1024 * 1024 AS grown';
    expect(await query(lease, capacity)).toEqual([{ grown: 0 }]);
    await query(lease, `CREATE TABLE large AS SELECT REPEAT('x', 20000000) AS filler`);
    await eventually(async () => expect(await query(lease, capacity)).toEqual([{ grown: 1 }]));
  });

  test.each([
    ['MySQL and Temporal', [1, 2], 'The embedded MySQL stopped (killed by SIGKILL)'],
    ['the supervisor', [0], 'supervisor has gone'],
    ['all three', [0, 1, 2], 'supervisor has gone'],
  ])('after kill -9 of %s, the same addresses serve the same data', async (_, victims, warning) => {
    await query(lease, `CREATE TABLE kept_${victims.length} AS SELECT 42 AS answer`);
    const namespace = await defaultNamespace(lease);
    const before = await pidsIn(home);
    logged.length = 0;

    for (const victim of victims) process.kill(before[victim]!, 'SIGKILL');
    await eventually(async () => {
      const [, ...services] = await pidsIn(home);
      expect(services.filter((pid) => !before.includes(pid))).toHaveLength(2);
    });

    expect(await query(lease, `SELECT answer FROM kept_${victims.length}`)).toEqual([{ answer: 42 }]);
    expect(await defaultNamespace(lease)).toEqual(namespace);
    expect(before.slice(1).filter(isAlive)).toEqual([]);
    expect(logged.join()).toContain(warning);
  });
});

describe('starting and stopping', () => {
  const home = join(root, 'home');
  afterEach(releaseAll);

  test('an interrupted first start does not spoil the next', async () => {
    const leftovers = ['mysql/data.partial/ibdata1', 'temporal/data/temporal.db', 'temporal/first-start-unfinished'];
    for (const file of leftovers) {
      fs.mkdirSync(join(home, file, '..'), { recursive: true });
      fs.writeFileSync(join(home, file), 'half written');
    }
    const lease = await acquire(home);
    expect(await query(lease, 'SELECT DATABASE() AS name')).toEqual([{ name: 'nuget' }]);
    expect(await defaultNamespace(lease)).toMatchObject({ retentionDays: 7 });
  });

  test('a service runs only while a lease needs it, and nothing runs after the last', async () => {
    const reader = await acquire(home, MYSQL);
    expect(reader.temporalAddress).toBeNull();
    expect(await runningServices(home)).toMatchObject({ temporalPid: null });

    const crawler = await acquire(home);
    const pids = await pidsIn(home);
    await crawler.release({ wait: true });
    expect(pids.map(isAlive)).toEqual([true, true, false]);

    await reader.release({ wait: true });
    expect(pids.slice(1).filter(isAlive)).toEqual([]);
    expect(await runningServices(home)).toBeNull();
    expect(fs.readFileSync(join(home, 'logs/mysql.log'), 'utf8')).toMatch(/Shutdown complete[^\n]*\n[^\n]*\n?$/);
  });

  test('a command that arrives during a stop gets working services', async () => {
    const stopping = (await acquire(home, MYSQL)).release({ wait: true });
    const lease = await acquire(home, MYSQL);
    await stopping;
    expect(await query(lease, 'SELECT 1 AS one')).toEqual([{ one: 1 }]);
  });

  test('services left by kill -9 of a command and its supervisor are replaced, and stop after the next', async () => {
    const first = await commandHolding(home);
    const orphans = await pidsIn(home);
    first.kill('SIGKILL');
    await once(first, 'exit');
    process.kill(orphans[0]!, 'SIGKILL');

    const second = await commandHolding(home);
    const pids = await pidsIn(home);
    expect(pids).toHaveLength(3);
    expect(orphans.filter(isAlive)).toEqual([]);

    second.kill('SIGKILL');
    await eventually(() => expect(pids.filter(isAlive)).toEqual([]));
  });

  test('a taken port is given up, and a reused process id is left alone', async () => {
    const squatter = createServer().listen(0, '127.0.0.1');
    onTestFinished(() => void squatter.close());
    await once(squatter, 'listening');
    const { port } = squatter.address() as { port: number };
    const bystander = spawn('sleep', ['600']);
    onTestFinished(() => void bystander.kill());
    fs.mkdirSync(join(home, 'run'), { recursive: true });
    for (const service of ['mysql', 'temporal']) {
      fs.mkdirSync(join(home, service), { recursive: true });
      fs.writeFileSync(join(home, service, 'ports'), `${port} ${port}`);
      fs.writeFileSync(join(home, 'run', `${service}.pid`), String(bystander.pid));
    }

    const lease = await acquire(home);
    expect([lease.databaseUrl, lease.temporalAddress, lease.temporalUiUrl].map(portOf)).not.toContain(port);
    expect(await query(lease, 'SELECT 1 AS one')).toEqual([{ one: 1 }]);
    expect(isAlive(bystander.pid!)).toBe(true);
  });

  test('two homes that start at once get their own servers, which stop when the homes are deleted', async () => {
    const homes = [join(root, 'left'), join(root, 'right')];
    const both = await Promise.all(homes.map((each) => acquire(each)));
    const [left, right] = await Promise.all(both.map(defaultNamespace));
    expect(left!.id).not.toBe(right!.id);
    for (const [index, lease] of both.entries()) {
      expect(await query(lease, 'SELECT @@datadir AS data')).toEqual([{ data: `${homes[index]}/mysql/data/` }]);
    }

    const pids = (await Promise.all(homes.map(pidsIn))).flat();
    for (const each of homes) fs.rmSync(each, { recursive: true, maxRetries: 5 });
    await eventually(() => expect(pids.filter(isAlive)).toEqual([]));
    expect(homes.filter((each) => fs.existsSync(each))).toEqual([]);
  });

  test('a failed start says why in one line, and leaves nothing running', async () => {
    const bin = join(root, 'bin');
    fs.mkdirSync(bin);
    const script = '#!/bin/sh\necho "Error: database or disk is full" >&2\necho "Usage: ..." >&2\nexit 1\n';
    fs.writeFileSync(join(bin, 'temporal'), script, { mode: 0o755 });
    vi.stubEnv('PATH', bin);
    onTestFinished(() => void vi.unstubAllEnvs());

    await expect(acquire(home, TEMPORAL)).rejects.toThrow(
      `The embedded Temporal did not start: database or disk is full. See ${home}/logs/temporal.log.`,
    );
    expect(await runningServices(home)).toBeNull();
  });
});
