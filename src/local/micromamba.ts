import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Feed, type Fetched } from '../nuget/feed.js';
import { InputError } from '../support/errors.js';
import type { Log } from '../support/log.js';
import { counted } from '../support/numbers.js';
import { baseUrl } from '../support/settings.js';
import { cacheFolder, inCache } from './cache.js';
import type { Installer } from './conda.js';
import { withLock } from './lock.js';
import { pinnedBuild } from './micromamba-builds.js';

const RELEASES = 'https://github.com/mamba-org/micromamba-releases/releases/download';
const MIRROR = 'NUGET_CRAWLER_MICROMAMBA_MIRROR';
const WHAT_TO_CHECK = `check the network, HTTPS_PROXY and ${MIRROR}.`;
/** The transport allows this much again for each MiB, so 300 kbit/s is fast enough. */
const TIMEOUT_MS = 30_000;

/** A micromamba of our own in the cache folder, downloaded if need be, or the reason why there can be none. */
export async function ownMicromamba(log: Log, signal?: AbortSignal): Promise<Installer | { obstacle: string }> {
  const releases = releasesUrl();
  if (releases === null) return { obstacle: `${MIRROR} is none, so micromamba is not downloaded.` };
  const machine = `${process.platform} ${process.arch}`;
  const build = pinnedBuild(machine);
  if (!build) return { obstacle: `No checksum of micromamba is recorded for ${machine}, so it is not downloaded.` };

  const url = `${releases}/${build.release}/micromamba-${build.platform}`;
  const folder = join(cacheFolder(), 'micromamba');
  // Its package cache would otherwise go into the user's home.
  const installer = { path: join(folder, 'micromamba'), env: { MAMBA_ROOT_PREFIX: join(folder, 'root') } };
  const onWait = (): void => log.info('Waiting for another command to finish downloading micromamba.');
  return inCache(() =>
    withLock(folder, { staleMs: 20_000, onWait }, async () => {
      if (existsSync(installer.path) && sumOf(await readFile(installer.path)) === build.sha256) return installer;

      log.info(`There is no micromamba, mamba or conda. Downloading micromamba from ${url} into ${folder}.`);
      const got = await download(url, signal);
      if (!got.ok) return { obstacle: `Cannot download ${url} (${got.message}): ${WHAT_TO_CHECK}` };
      const sum = sumOf(got.value);
      if (sum !== build.sha256) {
        const answer = `${url} gave ${counted(got.value.length, 'byte')} with the SHA-256 ${sum}, not ${build.sha256}`;
        return { obstacle: `${answer}. That may be a login page, and was thrown away: ${WHAT_TO_CHECK}` };
      }
      await mkdir(folder, { recursive: true });
      await writeFile(`${installer.path}.partial`, got.value, { mode: 0o755 });
      await rename(`${installer.path}.partial`, installer.path);
      return installer;
    }),
  );
}

async function download(url: string, signal?: AbortSignal): Promise<Fetched<Buffer>> {
  const client = new Feed({ source: url, concurrency: 1, requestTimeoutMs: TIMEOUT_MS, maxRetryAfterMs: 0 });
  // Closing makes the request under way throw.
  const interrupt = (): void => void client.close();
  signal?.addEventListener('abort', interrupt);
  try {
    return await client.read(url, (bytes) => bytes, { signal });
  } finally {
    signal?.removeEventListener('abort', interrupt);
    await client.close();
  }
}

/** Like the cache folder, this belongs to the machine, so it also holds for the demo, which ignores the settings. */
function releasesUrl(): string | null {
  const mirror = process.env[MIRROR]?.trim() || RELEASES;
  if (mirror.toLowerCase() === 'none') return null;
  const parsed = baseUrl.safeParse(mirror);
  if (!parsed.success) throw new InputError(`${MIRROR} ${parsed.error.issues[0]?.message}.`);
  return parsed.data;
}

function sumOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}
