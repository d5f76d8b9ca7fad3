import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { Child } from './child.js';
import { writePrivately } from './files.js';
import { PRIVATE_FOLDER, serviceFolder } from './home.js';
import { LOOPBACK } from './ports.js';
import type { Launch, ServiceKind, Started } from './service-kind.js';

const DATABASE_FILE = 'data/temporal.db';
const RETENTION = '168h';
/** The first two took empty activities from 84 to 380 a second on two cores. */
const SQLITE_PRAGMAS = ['journal_mode=WAL', 'synchronous=NORMAL', 'cache_size=-65536', 'temp_store=MEMORY'];
/** The server's heap is small, so collecting it less often costs little memory. */
const HEAP_GROWTH_PERCENT = '400';
const DYNAMIC_CONFIG = [
  'matching.numTaskqueueReadPartitions=1',
  'matching.numTaskqueueWritePartitions=1',
  'system.enableActivityEagerExecution=true',
  // The development server would otherwise ask its database several times for every workflow.
  'system.forceSearchAttributesCacheRefreshOnRead=false',
  'frontend.enableServerVersionCheck=false',
];

export const temporal: ServiceKind = {
  name: 'temporal',
  title: 'Temporal',
  usualPorts: [7233, 8233],
  homeOption: '--env-file',
  stopGraceMs: 10_000,
  start,
};

async function start(launch: Launch): Promise<Started> {
  const folder = serviceFolder(launch.home, 'temporal');
  const database = join(folder, DATABASE_FILE);
  const unfinished = join(folder, 'first-start-unfinished');
  // The server writes its schema only into a file that does not exist yet, so half a schema has to be removed.
  const isFirstStart = existsSync(unfinished) || !existsSync(database);
  if (isFirstStart) {
    writePrivately(unfinished, '');
    rmSync(dirname(database), { recursive: true, force: true });
    mkdirSync(dirname(database), { mode: PRIVATE_FOLDER.mode });
  }

  const [port, uiPort] = launch.ports;
  const address = `${LOOPBACK}:${port}`;
  const child = devServer(launch);
  try {
    await child.printed(/\bUI:\s+http/);
    if (isFirstStart) {
      await setRetention(launch, address);
      rmSync(unfinished);
    }
  } catch (error) {
    await child.stop(0);
    throw error;
  }
  return { child, endpoints: { temporalAddress: address, temporalUiUrl: `http://${LOOPBACK}:${uiPort}` } };
}

function devServer({ home, program, signal, ports: [port, uiPort] }: Launch): Child {
  const args = [
    'server',
    'start-dev',
    // Relative, because the server puts it in a URI unescaped, where a home's `#`, `?` or `%` would change it.
    `--db-filename=${DATABASE_FILE}`,
    `--env-file=${join(serviceFolder(home, 'temporal'), 'environments.yaml')}`,
    `--ip=${LOOPBACK}`,
    `--port=${port}`,
    `--ui-port=${uiPort}`,
    ...SQLITE_PRAGMAS.map((pragma) => `--sqlite-pragma=${pragma}`),
    ...DYNAMIC_CONFIG.map((value) => `--dynamic-config-value=${value}`),
  ];
  // Only newer releases have a news feed in the UI. Older ones would refuse the flag, but ignore the variable.
  const env = { ...isolatedEnvironment(home), TEMPORAL_DISABLE_NEWS_FETCH: 'true', GOGC: HEAP_GROWTH_PERCENT };
  const errorPattern = /(?<=^Error: |^panic: |level=ERROR msg=).*/;
  return new Child({ home, service: 'temporal', program, args, env, signal, errorPattern });
}

async function setRetention({ home, program, signal }: Launch, address: string): Promise<void> {
  const args = ['operator', 'namespace', 'update', `--address=${address}`, '--namespace=default'];
  const env = { ...process.env, ...isolatedEnvironment(home) };
  await promisify(execFile)(program, [...args, `--retention=${RETENTION}`], { env, signal, timeout: 60_000 });
}

/** The CLI reads profiles under HOME, and the user's may hold TLS settings or the API key of another server. */
function isolatedEnvironment(home: string): NodeJS.ProcessEnv {
  return { HOME: serviceFolder(home, 'temporal') };
}
