import {
  isPackage,
  unchecked as uncheckedEntry,
  withoutRuntimePackPrefix,
  type Entry,
  type EntryNote,
  type ListedPackage,
  type PackageEntry,
  type ParsedFile,
} from './entry.js';
import { isKnownFeed, withoutSecrets } from './feed.js';
import { packageKey } from '../../nuget/package-ref.js';
import { quote } from '../../support/printable.js';
import { noteKey } from './notes.js';

export interface Manifest {
  format: string;
  /** In file order, each id and version once. */
  packages: ListedPackage[];
  /** Entries that are, or may be, NuGet packages and cannot be judged. */
  unchecked: EntryNote[];
  /** Entries that are not NuGet dependencies, and some of the unchecked ones. */
  skipped: EntryNote[];
  /** Whether a file of this format with no packages shows that there are none. */
  mayBeEmpty: boolean;
}

export interface ManifestOptions {
  /** The feed that is copied here. Packages from it are looked up, like those from nuget.org. */
  source?: string;
  /** For uses that need only the id. Otherwise only a list may leave a version out. */
  allowBareIds?: boolean;
  /** The user's own packages, which are not judged, and so need no version and no known feed. */
  isOurs?: (id: string) => boolean;
}

export function toManifest(file: ParsedFile, options: ManifestOptions): Manifest {
  const { format, entries, isFromRestore: mayBeEmpty = false } = file;
  const packages = new Map<string, ListedPackage>();
  const [unchecked, skipped] = [new Map<string, EntryNote>(), new Map<string, EntryNote>()];
  for (const written of entries) {
    const entry = isPackage(written) ? admit(written, file, options) : written;
    if (isPackage(entry)) {
      const key = packageKey(entry);
      const earlier = packages.get(key);
      packages.set(key, earlier ? joinMentions(earlier, entry) : entry);
    } else {
      const note = { entry: entry.entry, reason: entry.reason };
      if (entry.isUnchecked) unchecked.set(noteKey(note), note);
      if (entry.isSkipped) skipped.set(noteKey(note), note);
    }
  }
  return {
    format,
    packages: [...packages.values()],
    unchecked: [...unchecked.values()],
    skipped: [...skipped.values()],
    mayBeEmpty,
  };
}

/** A package of the same name on another feed is another package, and the latest version says nothing of the one in use. */
function admit(listed: PackageEntry, file: ParsedFile, { source, allowBareIds, isOurs }: ManifestOptions): Entry {
  const { id, version, feed } = listed;
  if (isOurs?.(id)) return withMarks({ id, version }, listed);
  if (feed && !isKnownFeed(feed, source)) {
    return uncheckedEntry(
      version ? `${id} ${version}` : id,
      `it comes from another feed, ${quote(withoutSecrets(feed))}`,
    );
  }
  if (version === null && file.format !== 'list' && !allowBareIds)
    return uncheckedEntry(id, 'the file gives no version');
  const plainId = file.isFromRestore ? id : withoutRuntimePackPrefix(id);
  // A copy of each of millions of entries would double their memory.
  if (plainId === id && !('feed' in listed || 'requested' in listed)) return listed;
  return withMarks({ id: plainId, version }, listed);
}

/** A package is direct if any mention says so. It is transitive, excluded or for development only if all do. */
export function joinMentions(earlier: ListedPackage, later: ListedPackage): ListedPackage {
  const { id, version } = earlier;
  return withMarks(
    { id, version },
    {
      scope: earlier.scope && later.scope,
      direct: earlier.direct === later.direct ? later.direct : earlier.direct || later.direct || undefined,
      development: isForDevelopment(earlier) && isForDevelopment(later),
    },
  );
}

export function isForDevelopment({ development, scope }: ListedPackage): boolean {
  return development === true || scope === 'excluded';
}

/** Sets only what is said, so that a plain package stays small. */
function withMarks(listed: ListedPackage, { scope, direct, development }: Partial<ListedPackage>): ListedPackage {
  if (scope) listed.scope = scope;
  if (direct !== undefined) listed.direct = direct;
  if (development) listed.development = true;
  return listed;
}
