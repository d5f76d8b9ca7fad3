const OLDEST = '8.0.19';

/** Why the server that printed this for `mysqld --version` cannot be used, or null when it can. */
export function mysqlObjection(banner: string): string | null {
  // The banner starts with the program's path, which says nothing of what it is.
  const [, version, rest = ''] = /\sVer (\d+\.\d+\.\d+)(.*)/.exec(banner) ?? [];
  if (!version) return 'does not report a MySQL version';
  if (/mariadb/i.test(rest)) return `is MariaDB ${version}, not MySQL ${OLDEST} or later`;
  if (version.localeCompare(OLDEST, 'en', { numeric: true }) < 0) return `is MySQL ${version}, older than ${OLDEST}`;
  return null;
}
