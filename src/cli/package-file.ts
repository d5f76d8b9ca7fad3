import type { Command } from 'commander';
import { onlySkipped } from '../projects/readers/notes.js';
import { InputError } from '../support/errors.js';
import { readManifest } from '../projects/readers/read.js';
import type { PackageRef } from '../nuget/package-ref.js';
import { printable } from '../support/printable.js';
import { readSettings } from '../support/settings.js';
import type { CommonFlags } from './options.js';

export interface FileFlags {
  file?: string;
  encoding?: string;
}

export function addFileOptions(command: Command): Command {
  return command
    .option('--file <path>', 'a list of ids or purls, a lock file or an SBOM; - is standard input')
    .option('--encoding <name>', "the file's code page, such as cp949 or windows-1252");
}

/** The packages that --file names, if it was given. What the file holds besides is reported, never dropped silently. */
export async function readPackageFile(flags: CommonFlags & FileFlags): Promise<PackageRef[]> {
  const { file, encoding } = flags;
  if (file === undefined) return [];
  const { source } = readSettings(flags);
  const { packages, skipped, unchecked } = await readManifest(file, { encoding, source, allowBareIds: true });
  for (const [kind, notes] of Object.entries({ skipped: onlySkipped({ skipped, unchecked }), unchecked })) {
    for (const { entry, reason } of notes)
      process.stderr.write(`${printable(`${file}: ${kind} ${entry}: ${reason}`)}\n`);
  }
  if (packages.length === 0) throw new InputError(`${file} names no NuGet package.`);
  return packages.map(({ id, version }) => ({ id, version }));
}
