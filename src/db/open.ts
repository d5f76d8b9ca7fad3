import mysql from 'mysql2/promise';
import { certificateFault } from '../support/certificate-fault.js';
import { DEFAULT_TIMEOUT_MS } from '../support/deadline.js';
import { codeOf, ExplainedError, InputError, messageOf } from '../support/errors.js';
import { askOnce } from './connection.js';
import { Database } from './database.js';
import { isTooOld, OLDEST_MYSQL } from './oldest-mysql.js';
import { Pool, type PoolOptions, type ServerLimits } from './pool.js';
import { readTlsOptions } from './tls-options.js';

/** Connects, creating the database if it is missing. Whatever goes wrong is explained without the password. */
export async function openDatabase(
  url: string,
  options: PoolOptions = { timeoutMs: DEFAULT_TIMEOUT_MS },
): Promise<Database> {
  try {
    return await connect(url, options).catch(async (error: unknown) => {
      if (codeOf(error) !== 'ER_BAD_DB_ERROR') throw error;
      await createDatabase(url, options);
      return connect(url, options);
    });
  } catch (error) {
    const tls = codeOf(error) === 'HANDSHAKE_NO_SSL_SUPPORT' ? readTlsOptions(url) : null;
    if (tls?.mode === 'PREFERRED') {
      options.log?.warn(`MySQL at ${new URL(url).host} does not offer TLS, so the connection is in plain text.`);
      return openDatabase(tls.rest, options);
    }
    throw error instanceof ExplainedError ? error : explainConnectionError(error, new URL(url));
  }
}

export function requireSupportedServer(version: string): void {
  if (!/mariadb/i.test(version) && !isTooOld(version)) return;
  throw new InputError(
    `The database server is ${version}, and only MySQL ${OLDEST_MYSQL} or later will do (not MariaDB). ` +
      'Point DATABASE_URL at one, or unset it to use the embedded MySQL.',
  );
}

async function connect(url: string, options: PoolOptions): Promise<Database> {
  // A bare connection first, because an unsupported server would refuse the pool's settings with a puzzling error.
  const [server] = await askOnce<ServerLimits & { version: string }>(
    url,
    'SELECT VERSION() AS version, @@max_allowed_packet AS maxPacketBytes, @@auto_increment_increment AS autoIncrementStep',
    options.timeoutMs,
  );
  if (!server) throw new Error('the server did not give its version');
  requireSupportedServer(server.version);
  return new Database(new Pool(url, server, options));
}

async function createDatabase(url: string, { timeoutMs }: PoolOptions): Promise<void> {
  const server = new URL(url);
  const name = mysql.escapeId(decodeURIComponent(server.pathname.slice(1)), true);
  server.pathname = '';
  await askOnce(server.href, `CREATE DATABASE IF NOT EXISTS ${name} CHARACTER SET utf8mb4`, timeoutMs);
}

function explainConnectionError(error: unknown, { host, username, pathname }: URL): ExplainedError {
  switch (codeOf(error)) {
    case 'ER_ACCESS_DENIED_ERROR':
      return new InputError(
        `MySQL at ${host} refused the password of user "${username}". ` +
          'Check DATABASE_URL, and whether the account requires TLS or a client certificate.',
      );
    case 'ER_DBACCESS_DENIED_ERROR':
      return new InputError(
        `MySQL at ${host} does not let "${username}" use or create the database "${pathname.slice(1)}". ` +
          'Grant it, or name another in DATABASE_URL.',
      );
    case 'PUBLIC_KEY_RETRIEVAL_NOT_ALLOWED':
      return new InputError(
        `MySQL at ${host} wants a secure login. Add ?ssl-mode=VERIFY_IDENTITY to DATABASE_URL for TLS, ` +
          'or ?allowPublicKeyRetrieval=true on a network that you trust.',
      );
    case 'ER_SECURE_TRANSPORT_REQUIRED':
      return new InputError(`MySQL at ${host} wants TLS. Add ?ssl-mode=VERIFY_IDENTITY to DATABASE_URL.`);
    case 'HANDSHAKE_NO_SSL_SUPPORT':
      return new InputError(
        `MySQL at ${host} does not offer TLS, which DATABASE_URL asks for. Turn it on there, or use ssl-mode=DISABLED.`,
      );
    case 'HANDSHAKE_SSL_ERROR':
      return explainTlsError(messageOf(error).trim(), host);
    default:
      return new ExplainedError(`Cannot reach MySQL at ${host}: ${messageOf(error)}. Start it, or check DATABASE_URL.`);
  }
}

function explainTlsError(cause: string, host: string): ExplainedError {
  switch (certificateFault(cause)) {
    case 'name':
      return new InputError(
        `MySQL at ${host} has a certificate for another name (${cause}). ` +
          'Use a name in it, or put ssl-mode=VERIFY_CA in DATABASE_URL to check only who signed it.',
      );
    case 'authority':
      return new InputError(
        `MySQL at ${host} has a certificate from an authority that is not trusted (${cause}). ` +
          "Add ssl-ca=FILE to DATABASE_URL with that authority's PEM file, or use ssl-mode=REQUIRED alone to encrypt without checking.",
      );
    default:
      return new ExplainedError(
        `TLS with MySQL at ${host} failed: ${cause}. Check its certificate, and DATABASE_URL's TLS options.`,
      );
  }
}
