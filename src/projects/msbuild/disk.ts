import { readdirSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { basename, dirname, join, parse, relative, resolve, sep } from 'node:path';
import { compareText, groupBy } from '../../support/collections.js';
import { codeOf, messageOf } from '../../support/errors.js';
import { remember } from '../../support/remember.js';
import { Refusal } from './unknown.js';
import { hasWildcard, matchesWildcard } from '../../support/wildcard.js';

const ABSENT = new Set(['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE']);

export function fullPath(folder: string, ...paths: string[]): string {
  return resolve(folder, ...paths.map((path) => path.replaceAll('\\', '/')));
}

/** As output names a file: from the current folder, with forward slashes. */
export function shownPath(file: string): string {
  return relative('', file).replaceAll(sep, '/');
}

/** The file system as Windows shows it, whatever the letter case. It remembers each answer for one reading. */
export class Disk {
  private readonly listings = new Map<string, Dirent[]>();
  private readonly located = new Map<string, string | null>();
  private readonly names = new Map<string, Map<string, Dirent[]>>();
  private readonly realPaths = new Map<string, string>();
  private readonly repositories = new Map<string, boolean>();
  private readonly twins = new Map<string, string[]>();

  /** An absolute path as the disk spells it, or null. The exact spelling goes first. */
  locate(path: string): string | null {
    // Longer than any system allows, and deep enough to overflow the stack.
    if (path.length > 4096) return null;
    return remember(this.located, path, () => {
      if (dirname(path) === path) return path;
      const folder = this.locate(dirname(path));
      if (folder === null) return null;
      const own = this.locateIn(folder, basename(path));
      if (own !== null) return own;
      return this.twinsOf(folder).flatMap((twin) => this.locateIn(twin, basename(path)) ?? [])[0] ?? null;
    });
  }

  /** A path as a person gave it, who may have meant a backslash as part of a name. */
  locateGiven(path: string): string | null {
    return this.locate(resolve(path)) ?? this.locate(fullPath('.', path));
  }

  private locateIn(folder: string, name: string): string | null {
    const exact = join(folder, name);
    const exists = this.kindOf(exact) !== null;
    if (exists && process.platform === 'linux') return exact;
    const alike = this.spellingsIn(folder, name);
    const found = alike.includes(exact) ? exact : alike[0];
    if (found !== undefined && this.kindOf(found) !== null) return found;
    return exists ? exact : null;
  }

  private spellingsIn(folder: string, name: string): string[] {
    const names = remember(this.names, folder, () => groupBy(this.list(folder), (entry) => entry.name.toLowerCase()));
    return (names.get(name.toLowerCase()) ?? []).map((entry) => join(folder, entry.name));
  }

  /**
   * Git on Windows can commit one folder as both `src` and `Src`, and a checkout on Linux then has two. Outside a
   * repository such folders are strangers, such as two checkouts.
   */
  private twinsOf(folder: string): string[] {
    return remember(this.twins, folder, () => {
      const parent = dirname(folder);
      if (parent === folder || !this.isInRepository(parent) || this.isRepository(folder)) return [];
      return [parent, ...this.twinsOf(parent)]
        .flatMap((each) => this.spellingsIn(each, basename(folder)))
        .filter((twin) => twin !== folder && this.realPath(twin) !== this.realPath(folder));
    });
  }

  private isInRepository(folder: string): boolean {
    return this.isRepository(folder) || (dirname(folder) !== folder && this.isInRepository(dirname(folder)));
  }

  private isRepository(folder: string): boolean {
    return remember(this.repositories, folder, () => this.kindOf(join(folder, '.git')) !== null);
  }

  kindOf(path: string): 'file' | 'folder' | 'other' | null {
    const stats = unlessAbsent(path, () => statSync(path, { throwIfNoEntry: false }));
    if (!stats) return null;
    return stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'other';
  }

  /** The same for every way to one file. */
  realPath(path: string): string {
    return remember(this.realPaths, path, () => unlessAbsent(path, () => realpathSync.native(path)) ?? path);
  }

  list(folder: string): Dirent[] {
    return remember(this.listings, folder, () => {
      const entries = unlessAbsent(folder, () => readdirSync(folder, { withFileTypes: true })) ?? [];
      return entries.sort((a, b) => compareText(a.name.toUpperCase(), b.name.toUpperCase()));
    });
  }

  /** The files of this name in a folder and those above it, nearest first. */
  *above(folder: string, name: string): Generator<string, undefined> {
    for (let at = folder; ; at = dirname(at)) {
      const file = this.locate(fullPath(at, name));
      if (file !== null) yield file;
      if (dirname(at) === at) return;
    }
  }

  /** The files that an absolute pattern matches, in MSBuild's order. */
  glob(pattern: string, spend: (steps: number) => void): string[] {
    const { root } = parse(pattern);
    let paths = [root];
    for (const part of pattern.replace(/\*\*$/, `**${sep}*`).slice(root.length).split(sep)) {
      if (hasWildcard(part)) paths = paths.flatMap((folder) => [folder, ...this.twinsOf(folder)]);
      if (part === '**') paths = this.foldersBelow(paths, spend);
      else if (hasWildcard(part)) paths = paths.flatMap((folder) => this.matching(folder, part.toLowerCase()));
      else paths = paths.flatMap((folder) => this.locate(join(folder, part)) ?? []);
      paths = [...new Set(paths)];
      spend(paths.length * 1000);
    }
    const files = paths.filter((path) => this.kindOf(path) === 'file');
    return files.sort((a, b) => compareText(a.toUpperCase(), b.toUpperCase()));
  }

  private matching(folder: string, pattern: string): string[] {
    const entries = this.list(folder).filter(({ name }) => matchesWildcard(pattern, name.toLowerCase()));
    return entries.map(({ name }) => join(folder, name));
  }

  /** Each folder once, however links lead to it. */
  foldersBelow(tops: string[], spend: (steps: number) => void, skipped?: RegExp): string[] {
    const folders = new Map(tops.map((top) => [this.realPath(top), top]));
    for (const folder of folders.values()) {
      spend(1000);
      for (const entry of this.list(folder)) {
        if (entry.isFile() || skipped?.test(entry.name)) continue;
        const path = join(folder, entry.name);
        const isFolder = entry.isDirectory() || (entry.isSymbolicLink() && this.kindOf(path) === 'folder');
        if (isFolder && !folders.has(this.realPath(path))) folders.set(this.realPath(path), path);
      }
    }
    return [...folders.values()];
  }
}

function unlessAbsent<T>(path: string, ask: () => T): T | undefined {
  try {
    return ask();
  } catch (error) {
    const code = codeOf(error);
    if (code === undefined) throw error;
    if (ABSENT.has(code)) return undefined;
    throw new Refusal(path, code === 'ELOOP' ? 'its links form a loop.' : `cannot be read (${messageOf(error)}).`);
  }
}
