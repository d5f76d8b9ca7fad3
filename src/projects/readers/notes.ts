import type { EntryNote } from './entry.js';

/** The skipped entries that are not also unchecked, for output that shows each entry once. */
export function onlySkipped<Note extends EntryNote>({
  skipped,
  unchecked,
}: Record<'skipped' | 'unchecked', Note[]>): Note[] {
  const uncheckedKeys = new Set(unchecked.map(noteKey));
  return skipped.filter((note) => !uncheckedKeys.has(noteKey(note)));
}

export function noteKey({ entry, reason }: EntryNote): string {
  return `${entry}\n${reason}`;
}
