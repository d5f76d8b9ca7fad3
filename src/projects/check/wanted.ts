import { packageKey } from '../../nuget/package-ref.js';
import { InputError } from '../../support/errors.js';
import { formatNumber } from '../../support/numbers.js';
import type { DecodeOptions } from '../readers/decode.js';
import type { EntryNote, ListedPackage, ParsedFile } from '../readers/entry.js';
import { countLinks } from '../readers/graph.js';
import { checkLinkCount } from '../readers/limits.js';
import { isForDevelopment, joinMentions, toManifest, type Manifest } from '../readers/manifest.js';
import { parseFile } from '../readers/read.js';
import { suppressionsIn, type Suppress } from '../policy/suppressions.js';
import type { Target } from '../resolve/project.js';
import { findPaths, type Paths } from './paths.js';
import { markUsage } from './usage.js';

/** The entries of the earlier files are held while the next is read. */
const MAX_ENTRIES_TOGETHER = 1_000_000;

export interface NamedFile extends ParsedFile {
  file: string;
  /** The project that it was read for, or is. */
  project?: string;
  /** That project's, which know where each reference is written. */
  targets?: Target[];
}

export interface WantedPackage extends ListedPackage {
  /** Those that list it. Left out when there is only one file. */
  files?: string[];
}

export interface FileNote extends EntryNote {
  file: string;
}

export interface Wanted {
  packages: WantedPackage[];
  files: { file: string; format: string; packages: number; project?: string }[];
  unchecked: FileNote[];
  skipped: FileNote[];
  /** The SBOMs, reports and lists that name no NuGet package. */
  emptyFiles: string[];
  /** How many packages `noDev` left out. */
  leftOut: number;
  paths: Paths;
  suppress: Suppress;
}

export async function readFiles(paths: string[], options: DecodeOptions): Promise<NamedFile[]> {
  if (paths.filter((path) => path === '-').length > 1)
    throw new InputError('Standard input (-) can be read only once.');
  const { files, add } = togetherWith([]);
  for (const file of new Set(paths)) add({ file, ...(await parseFile(file, options)) });
  return files;
}

/** A list of files that refuses to grow beyond what several may hold together. */
export function togetherWith(earlier: NamedFile[]): { files: NamedFile[]; add: (file: NamedFile) => void } {
  const files: NamedFile[] = [];
  let [entries, links] = [0, 0];
  const add = (file: NamedFile): void => {
    entries += file.entries.length;
    links += countLinks(file.graphs ?? []);
    if (files.push(file) === 1) return;
    checkLinkCount(links);
    if (entries <= MAX_ENTRIES_TOGETHER) return;
    const limit = formatNumber(MAX_ENTRIES_TOGETHER);
    throw new InputError(`The files are over the limit of ${limit} entries together. Check fewer at a time.`);
  };
  earlier.forEach(add);
  return { files, add };
}

export function countEntries(parsed: ParsedFile[]): number {
  return parsed.reduce((sum, { entries }) => sum + entries.length, 0);
}

/** What these files list, each id and version once. `source` is the feed that is copied here. */
export function wantedIn(parsed: NamedFile[], source: string, noDev = false, isOurs?: (id: string) => boolean): Wanted {
  for (const { graphs = [] } of parsed) markUsage(graphs);
  const manifests = parsed.map((each) => ({
    file: each.file,
    project: each.project,
    ...toManifest(each, { source, isOurs }),
  }));
  const notes = (kind: 'unchecked' | 'skipped'): FileNote[] =>
    manifests.flatMap(({ file, [kind]: notes }) => notes.map(({ entry, reason }) => ({ file, entry, reason })));
  // A lone list may name millions, so they are not copied.
  const all = manifests.length === 1 ? manifests[0]!.packages : merge(manifests);
  const packages = noDev ? all.filter((listed) => !isForDevelopment(listed)) : all;
  return {
    packages,
    suppress: suppressionsIn(parsed),
    leftOut: all.length - packages.length,
    paths: findPaths(
      parsed.flatMap(({ graphs }) => graphs ?? []),
      noDev,
    ),
    files: manifests.map(({ file, format, packages, project }) => ({
      file,
      format,
      packages: packages.length,
      ...(project && { project }),
    })),
    unchecked: notes('unchecked'),
    skipped: notes('skipped'),
    emptyFiles: manifests
      .filter(({ packages, mayBeEmpty }) => packages.length === 0 && !mayBeEmpty)
      .map(({ file }) => file),
  };
}

function merge(manifests: (Manifest & { file: string })[]): WantedPackage[] {
  const byKey = new Map<string, WantedPackage & { files: string[] }>();
  for (const { file, packages } of manifests) {
    const files = [file];
    for (const listed of packages) {
      const key = packageKey(listed);
      const earlier = byKey.get(key);
      const { id, version, scope, direct, development } = earlier ? joinMentions(earlier, listed) : listed;
      byKey.set(key, { id, version, scope, direct, development, files: earlier?.files.concat(file) ?? files });
    }
  }
  return [...byKey.values()];
}
