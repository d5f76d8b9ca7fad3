import { resolve } from 'node:path';
import envPaths from 'env-paths';

/** Holds what all homes share and can be made again: the installed programs, and an empty MySQL data folder. */
export function cacheFolder(): string {
  return resolve(process.env.NUGET_CRAWLER_CACHE?.trim() || envPaths('nuget-crawler', { suffix: '' }).cache);
}
