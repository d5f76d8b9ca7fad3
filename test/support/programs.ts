import { findProgram } from '../../src/local/programs.js';
import type { Log } from '../../src/support/log.js';

/** The paths of both programs, installing them if need be. */
export async function findPrograms(log: Log): Promise<{ mysqld: string; temporal: string }> {
  return { mysqld: await findProgram('mysql', log), temporal: await findProgram('temporal', log) };
}
