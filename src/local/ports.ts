import { join } from 'node:path';
import getPort, { clearLockedPorts } from 'get-port';
import { readIfPresent, writePrivately } from './files.js';
import { serviceFolder, type ServiceName } from './home.js';

export const LOOPBACK = '127.0.0.1';

/** For each usual port: the one this home used in its place last time, else itself, else any that is free. */
export async function preferredPorts(home: string, service: ServiceName, usual: number[]): Promise<number[]> {
  const last = (readIfPresent(portsFile(home, service)) ?? '').split(' ').map(Number);
  // get-port would refuse, for 15 seconds, a port that it gave to a service that has since been stopped.
  clearLockedPorts();
  const ports: number[] = [];
  for (const [index, port] of usual.entries()) {
    ports.push(await getPort({ host: LOOPBACK, port: [last[index], port].filter(isPort) }));
  }
  return ports;
}

export function freePorts(count: number): Promise<number[]> {
  return Promise.all(Array.from({ length: count }, () => getPort({ host: LOOPBACK })));
}

export function rememberPorts(home: string, service: ServiceName, ports: number[]): void {
  writePrivately(portsFile(home, service), ports.join(' '));
}

function portsFile(home: string, service: ServiceName): string {
  return join(serviceFolder(home, service), 'ports');
}

function isPort(value: number | undefined): value is number {
  return value !== undefined && Number.isInteger(value) && value > 0 && value < 65_536;
}
