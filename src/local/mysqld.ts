import { Child } from './child.js';
import type { Launch } from './service-kind.js';

/** The text of a line such as `... [ERROR] [MY-012574] [InnoDB] Unable to lock ./ibdata1`. */
const ERROR_MESSAGE = /(?<=\[ERROR\] (\[\S+\] )*)[^[].*/;

/** Runs mysqld on a data folder, with the options that initialising and serving share. */
export function runMysqld({ home, program, signal }: Launch, data: string, options: string[]): Child {
  const args = [
    '--no-defaults',
    `--datadir=${data}`,
    ...(process.getuid?.() === 0 ? ['--user=root'] : []),
    '--skip-log-bin',
    '--performance-schema=OFF',
    '--loose-auto-generate-certs=OFF',
    // conda-forge's build defaults to utf8mb3.
    '--character-set-server=utf8mb4',
    '--collation-server=utf8mb4_0900_ai_ci',
    ...options,
  ];
  return new Child({ home, service: 'mysql', program, args, signal, errorPattern: ERROR_MESSAGE });
}
