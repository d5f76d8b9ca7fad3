import { purlType, type PackageRef } from './package-ref.js';
import { shorten } from './problem.js';

/** Something the file lists that is not a NuGet package. Both fields can hold the file's own text. */
export interface SkippedEntry {
  entry: string;
  reason: string;
}

export type Entry = PackageRef | SkippedEntry;

export interface ParsedFile {
  format: string;
  entries: Entry[];
}

export const PROJECT_REFERENCE = 'a project reference, not a package';

export function skip(entry: string, reason: string): SkippedEntry {
  return { entry: shorten(entry, 300), reason };
}

export function isPackage(entry: Entry): entry is PackageRef {
  return 'id' in entry;
}

export function skipIfForeignPurl(text: string): SkippedEntry | undefined {
  const type = purlType(text);
  return type && type !== 'nuget' ? skip(text, `not a NuGet package (${type})`) : undefined;
}
