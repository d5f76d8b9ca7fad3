import { expect, test } from 'vitest';
import { mysqlObjection } from '../../../src/local/mysql-version.js';

test.each([
  '/opt/bin/mysqld  Ver 8.4.2 for Linux on x86_64 (conda-forge)',
  '/usr/sbin/mysqld  Ver 8.0.19 for Linux on x86_64 (MySQL Community Server - GPL)',
  '/usr/sbin/mysqld  Ver 8.0.100-0ubuntu0.22.04.1 for Linux on x86_64 ((Ubuntu))',
  '/opt/not-mariadb/mysqld  Ver 9.1.0 for macos14.4 on arm64 (Homebrew)',
])('accepts %s', (banner) => {
  expect(mysqlObjection(banner)).toBeNull();
});

test.each([
  ['mysqld  Ver 10.11.6-MariaDB-0+deb12u1 for debian-linux-gnu on x86_64 (Debian 12)', 'is MariaDB 10.11.6'],
  ['mysqld  Ver 8.0.18 for Linux on x86_64 (MySQL Community Server - GPL)', 'is MySQL 8.0.18, older than 8.0.19'],
  ['mysqld  Ver 8.0.2 for Linux on x86_64', 'is MySQL 8.0.2, older than 8.0.19'],
  ['mysqld  Ver 5.7.44 for Linux on x86_64', 'is MySQL 5.7.44, older than 8.0.19'],
  ['usage: mysqld', 'does not report a MySQL version'],
])('refuses %s', (banner, objection) => {
  expect(mysqlObjection(banner)).toContain(objection);
});
