import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { totalmem } from 'node:os';
import { join } from 'node:path';
import { Child } from './child.js';
import { readIfPresent, writePrivately } from './files.js';
import { serviceFolder } from './home.js';
import { LOOPBACK } from './ports.js';
import type { Launch, ServiceKind, Started } from './service-kind.js';

const USER = 'nuget';
const DATABASE = 'nuget';
const MIB = 1024 * 1024;

export const mysql: ServiceKind = {
  name: 'mysql',
  title: 'MySQL',
  usualPorts: [3307],
  dataOption: '--datadir',
  stopGraceMs: 300_000,
  start,
};

async function start(launch: Launch): Promise<Started> {
  const folder = serviceFolder(launch.home, 'mysql');
  const data = join(folder, 'data');
  if (!existsSync(data)) await initialize(launch, data);

  const password = passwordIn(folder);
  const setup = join(folder, 'setup.sql');
  const [port] = launch.ports;
  writePrivately(setup, accountStatements(password));
  try {
    const child = mysqld(launch, data, [
      `--init-file=${setup}`,
      `--bind-address=${LOOPBACK}`,
      `--port=${port}`,
      '--socket=',
      '--loose-mysqlx=OFF',
      '--skip-name-resolve',
      '--secure-file-priv=NULL',
      '--max-connections=500',
      `--innodb-buffer-pool-size=${bufferPoolMib()}M`,
      '--loose-innodb-redo-log-capacity=256M',
    ]);
    const databaseUrl = `mysql://${USER}:${password}@${LOOPBACK}:${port}/${DATABASE}`;
    try {
      await Promise.all([child.printed(/ready for connections/), import('mysql2/promise')]);
      await logInOnce(databaseUrl, data);
    } catch (error) {
      await child.stop(0);
      throw error;
    }
    return { child, endpoints: { databaseUrl } };
  } finally {
    rmSync(setup, { force: true });
  }
}

/** Without TLS, an account's first login after a start needs the server's key. After it, the URL alone is enough. */
async function logInOnce(uri: string, data: string): Promise<void> {
  const { createConnection } = await import('mysql2/promise');
  const serverPublicKey = readFileSync(join(data, 'public_key.pem'), 'utf8');
  const connection = await createConnection({ uri, serverPublicKey });
  await connection.end();
}

async function initialize(launch: Launch, data: string): Promise<void> {
  const partial = `${data}.partial`;
  rmSync(partial, { recursive: true, force: true });
  await mysqld(launch, partial, ['--initialize-insecure', '--loose-innodb-redo-log-capacity=8M']).succeeded();
  renameSync(partial, data);
}

function mysqld({ home, program, signal }: Launch, data: string, options: string[]): Child {
  const args = [
    '--no-defaults',
    `--datadir=${data}`,
    ...(process.getuid?.() === 0 ? ['--user=root'] : []),
    '--skip-log-bin',
    '--performance-schema=OFF',
    '--loose-auto-generate-certs=OFF',
    '--character-set-server=utf8mb4',
    '--collation-server=utf8mb4_0900_ai_ci',
    ...options,
  ];
  return new Child({ home, service: 'mysql', program, args, signal, errorPattern: /(?<=\[ERROR\] ).*/ });
}

function passwordIn(folder: string): string {
  const file = join(folder, 'password');
  const saved = readIfPresent(file)?.trim();
  if (saved) return saved;
  const password = randomBytes(24).toString('hex');
  writePrivately(file, password);
  return password;
}

function accountStatements(password: string): string {
  const account = `'${USER}'@'${LOOPBACK}'`;
  return [
    `DROP USER IF EXISTS 'root'@'localhost';`,
    `CREATE USER IF NOT EXISTS ${account} IDENTIFIED BY '${password}';`,
    `ALTER USER ${account} IDENTIFIED BY '${password}';`,
    `GRANT ALL ON *.* TO ${account} WITH GRANT OPTION;`,
    `CREATE DATABASE IF NOT EXISTS ${DATABASE};`,
    '',
  ].join('\n');
}

function bufferPoolMib(): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.max(128, Math.min(4096, Math.floor(memory / 4 / MIB)));
}
