import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../errors.js';
import { readIfPresent, writePrivately } from './files.js';
import { runFolder, serviceFolder, type ServiceName } from './home.js';
import type { ServiceKind } from './service-kind.js';

const NOT_VISIBLE = new Set<string | undefined>(['ENOENT', 'ESRCH', 'EACCES', 'EPERM']);

export function recordProcess(home: string, service: ServiceName, pid: number): void {
  writePrivately(pidFile(home, service), String(pid));
}

/** Stops the process that a killed supervisor left behind, if there is one. */
export async function stopOrphan(home: string, { name, dataOption, stopGraceMs }: ServiceKind): Promise<void> {
  const pid = Number(readIfPresent(pidFile(home, name)));
  // Process ids are reused, so the process must also have been told to keep its data in this home.
  const mark = ` ${dataOption}=${serviceFolder(home, name)}${sep}`;
  const isOurs = (): boolean => commandLine(pid).includes(mark);
  if (!Number.isInteger(pid) || pid <= 0 || !isOurs()) return;

  const deadline = Date.now() + stopGraceMs;
  signal(pid, 'SIGTERM');
  while (isOurs()) {
    if (Date.now() > deadline) signal(pid, 'SIGKILL');
    await sleep(50);
  }
}

function pidFile(home: string, service: ServiceName): string {
  return join(runFolder(home), `${service}.pid`);
}

/** Empty when there is no such process. Slim Linux images have no `ps`, and macOS has no /proc. */
function commandLine(pid: number): string {
  if (process.platform !== 'linux') {
    const { stdout, error } = spawnSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)], { encoding: 'utf8' });
    if (error) throw error;
    return stdout;
  }
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
  } catch (error) {
    if (NOT_VISIBLE.has(codeOf(error))) return '';
    throw error;
  }
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (codeOf(error) !== 'ESRCH') throw error;
  }
}
