import { join } from 'node:path';

export const SERVICE_NAMES = ['mysql', 'temporal'] as const;
export type ServiceName = (typeof SERVICE_NAMES)[number];

export const PRIVATE_FOLDER = { recursive: true, mode: 0o700 } as const;
export const PRIVATE_FILE = { mode: 0o600 } as const;
export const SOCKET_NAME = 'supervisor.sock';

export function runFolder(home: string): string {
  return join(home, 'run');
}

export function serviceFolder(home: string, service: ServiceName): string {
  return join(home, service);
}

export function logFile(home: string, writer: ServiceName | 'supervisor'): string {
  return join(home, 'logs', `${writer}.log`);
}

export function passwordFile(mysqlFolder: string): string {
  return join(mysqlFolder, 'password');
}
