import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ExplainedError } from '../../../src/support/errors.js';
import { findProgram } from '../../../src/local/programs.js';
import { findPrograms } from '../../support/programs.js';

const MARIADB = 'echo "mysqld  Ver 10.11.6-MariaDB for debian-linux-gnu on x86_64"';
const MYSQL_5 = 'echo "mysqld  Ver 5.7.44 for Linux on x86_64"';
const MYSQL_8 = 'echo "mysqld  Ver 8.4.2 for Linux on x86_64"';
// Called as: env create --prefix PREFIX --file FILE
const INSTALLER = 'echo run >> "$0.runs"; mkdir -p "$4/bin"; touch "$4/bin/mysqld" "$4/bin/temporal"';

let folder: string;
let logged: string[];
const log = pino({}, { write: (line) => void logged.push(line) });
const installed = (file: string) => join(folder, 'cache', 'programs', 'bin', file);
const installerRuns = () => readFileSync(join(folder, 'first', 'micromamba.runs'), 'utf8').match(/run/g)?.length;

function fakeProgram(name: string, script: string, place = 'first'): string {
  const path = join(folder, place, name);
  mkdirSync(join(folder, place), { recursive: true });
  writeFileSync(path, `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}\n`, { mode: 0o755 });
  return path;
}

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'nuget-programs-'));
  logged = [];
  vi.stubEnv('PATH', `${join(folder, 'first')}:${join(folder, 'second')}`);
  vi.stubEnv('NUGET_CRAWLER_CACHE', join(folder, 'cache'));
  vi.stubEnv('NUGET_CRAWLER_MICROMAMBA_MIRROR', 'none');
  vi.stubEnv('MAMBA_EXE', undefined);
  vi.stubEnv('CONDA_EXE', undefined);
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

test('programs on PATH are used, and nothing is installed', async () => {
  const programs = { mysqld: fakeProgram('mysqld', MYSQL_8), temporal: fakeProgram('temporal', '') };
  fakeProgram('micromamba', INSTALLER);
  expect(await findPrograms(log)).toEqual(programs);
  expect(existsSync(join(folder, 'cache'))).toBe(false);
});

test('a MySQL later on PATH is preferred to a MariaDB before it', async () => {
  fakeProgram('mysqld', MARIADB);
  const mysqld = fakeProgram('mysqld', MYSQL_8, 'second');
  expect(await findProgram('mysql', log)).toBe(mysqld);
});

test('with no program and no installer, one line gives every way forward', async () => {
  await expect(findProgram('temporal', log)).rejects.toThrow(
    /^temporal is not on PATH.*MIRROR is none.*Install micromamba.*TEMPORAL_ADDRESS.*docker compose up.*$/,
  );
});

test.each([
  [MARIADB, /mysqld is MariaDB 10\.11\.6.*DATABASE_URL/],
  [MYSQL_5, /mysqld is MySQL 5\.7\.44, older than 8\.0\.19.*DATABASE_URL/],
  ['echo "libaio.so.1: not found" >&2; exit 127', /mysqld does not run \(libaio\.so\.1: not found\)/],
])('without an installer, refuses the mysqld that does: %s', async (script, message) => {
  fakeProgram('mysqld', script);
  const finding = findProgram('mysql', log);
  await expect(finding).rejects.toThrow(ExplainedError);
  await expect(finding).rejects.toThrow(message);
});

test('MariaDB is passed over, with a warning, when MySQL can be installed', async () => {
  fakeProgram('mysqld', MARIADB);
  fakeProgram('micromamba', INSTALLER);
  expect(await findProgram('mysql', log)).toBe(installed('mysqld'));
  expect(logged).toEqual([expect.stringContaining('Installing MySQL'), expect.stringContaining('is MariaDB')]);
});

test('commands that race share one installation', async () => {
  fakeProgram('micromamba', INSTALLER);
  const programs = { mysqld: installed('mysqld'), temporal: installed('temporal') };
  expect(await Promise.all([findPrograms(log), findPrograms(log)])).toEqual([programs, programs]);
  expect(installerRuns()).toBe(1);
});

test('a failed installation says why, and its leftovers are not used', async () => {
  fakeProgram('micromamba', `${INSTALLER}; touch "$4/leftover"; echo "critical: download failed"; exit 1`);
  await expect(findProgram('mysql', log)).rejects.toThrow(/micromamba could not install.*critical: download failed/);

  fakeProgram('micromamba', INSTALLER);
  expect(await findProgram('mysql', log)).toBe(installed('mysqld'));
  expect(installerRuns()).toBe(2);
  expect(existsSync(installed('../leftover'))).toBe(false);
});
