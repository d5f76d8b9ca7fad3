import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { isTooOld, OLDEST_MYSQL } from '../db/oldest-mysql.js';

export async function versionBanner(mysqld: string): Promise<string> {
  const { stdout } = await promisify(execFile)(mysqld, ['--no-defaults', '--version'], { timeout: 30_000 });
  return stdout;
}

/** Why the server that printed this banner cannot be used, or null when it can. */
export function mysqlObjection(banner: string): string | null {
  // The banner starts with the program's path, which says nothing of what it is.
  const [, version, rest = ''] = /\sVer (\d+\.\d+\.\d+)(.*)/.exec(banner) ?? [];
  if (!version) return 'does not report a MySQL version';
  if (/mariadb/i.test(rest)) return `is MariaDB ${version}, not MySQL ${OLDEST_MYSQL} or later`;
  if (isTooOld(version)) return `is MySQL ${version}, older than ${OLDEST_MYSQL}`;
  return null;
}
