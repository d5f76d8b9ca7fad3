import { groupBy } from '../collections.js';
import { InputError } from '../errors.js';
import type { DecodeOptions } from '../manifest/decode.js';
import { readManifest, type PackageRef, type SkippedEntry } from '../manifest/read.js';
import { foldId } from '../nuget/id.js';

export interface WantedPackage extends PackageRef {
  /** Those that list it. */
  files: string[];
}

export interface Wanted {
  packages: WantedPackage[];
  files: { file: string; format: string; packages: number }[];
  skipped: (SkippedEntry & { file: string })[];
}

/** What these files list, each id and version once. */
export async function readWanted(paths: string[], options: DecodeOptions): Promise<Wanted> {
  if (paths.filter((path) => path === '-').length > 1)
    throw new InputError('Standard input (-) can be read only once.');
  const manifests = [];
  for (const file of new Set(paths)) manifests.push({ file, ...(await readManifest(file, options)) });
  const mentions = groupBy(
    manifests.flatMap(({ file, packages }) => packages.map((ref) => ({ file, ref }))),
    ({ ref }) => `${foldId(ref.id)}@${ref.version?.toLowerCase() ?? ''}`,
  );
  return {
    packages: [...mentions.values()].map((same) => ({ ...same[0].ref, files: same.map(({ file }) => file) })),
    files: manifests.map(({ file, format, packages }) => ({ file, format, packages: packages.length })),
    skipped: manifests.flatMap(({ file, skipped }) => skipped.map((entry) => ({ file, ...entry }))),
  };
}
