import { resolve } from 'node:path';
import which from 'which';
import { ExplainedError, messageOf } from '../support/errors.js';
import type { Log } from '../support/log.js';
import { cachedProgram, findInstaller, installPrograms } from './conda.js';
import type { ServiceName } from './home.js';
import { ownMicromamba } from './micromamba.js';
import { mysqlObjection, versionBanner } from './mysql-version.js';

const PROGRAMS = {
  mysql: { file: 'mysqld', product: 'MySQL 8.4', setting: 'DATABASE_URL' },
  temporal: { file: 'temporal', product: 'the Temporal CLI', setting: 'TEMPORAL_ADDRESS' },
} as const;

/** A service's program: from PATH, else from the cache folder, into which it is installed once. */
export async function findProgram(service: ServiceName, log: Log, signal?: AbortSignal): Promise<string> {
  const { file, product, setting } = PROGRAMS[service];
  const unusable: string[] = [];
  for (const path of (await which(file, { all: true, nothrow: true })) ?? []) {
    const objection = service === 'mysql' ? await objectionTo(path) : null;
    if (!objection) return resolve(path);
    unusable.push(`${path} ${objection}`);
  }

  const problem = unusable[0] ?? `${file} is not on PATH`;
  let program = cachedProgram(file);
  if (!program) {
    const installer = (await findInstaller()) ?? (await ownMicromamba(log, signal));
    if ('obstacle' in installer) {
      throw new ExplainedError(
        `${problem}, and there is no micromamba, mamba or conda to install ${product} with. ${installer.obstacle} ` +
          `Install micromamba (https://mamba.readthedocs.io) and run this again, or put ${product} on PATH, ` +
          `or set ${setting} to a server of your own, or run \`docker compose up\` in a checkout of nuget-crawler.`,
      );
    }
    program = await installPrograms(installer, file, log, signal);
  }
  if (unusable.length > 0) log.warn(`${problem}. Using ${program} instead.`);
  return program;
}

async function objectionTo(mysqld: string): Promise<string | null> {
  try {
    return mysqlObjection(await versionBanner(mysqld));
  } catch (error) {
    return `does not run (${messageOf(error).trim().split('\n').at(-1)})`;
  }
}
