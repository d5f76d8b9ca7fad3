import { InputError } from '../errors.js';
import { foldId } from '../nuget/id.js';
import { LIST_COMMAND, unknownFormatError, unresolvedFileError } from './advice.js';
import { readBytes } from './bytes.js';
import { decode, type DecodedText, type DecodeOptions } from './decode.js';
import { isPackage, type ParsedFile, type SkippedEntry } from './entry.js';
import { readJson } from './json/formats.js';
import { startsAsJson } from './json/syntax.js';
import { readList } from './list/list.js';
import type { PackageRef } from './package-ref.js';
import { inFile, lineAt, LineError } from './problem.js';
import { readXml } from './xml.js';

export type { PackageRef, SkippedEntry };

export interface Manifest {
  format: string;
  /** In file order, each id and version once. */
  packages: PackageRef[];
  skipped: SkippedEntry[];
}

const CODE_FENCE = /^(?:```|~~~)[\w-]* *$/gm;
const HEAD_LENGTH = 8192;

/** Reads the packages that a file lists, telling its format from its content. '-' is standard input. */
export async function readManifest(path: string, options: DecodeOptions = {}): Promise<Manifest> {
  return inFile(path, async () => {
    const { format, entries } = parse(decode(await readBytes(path), options));
    const packages = entries.filter(isPackage);
    const skipped = entries.filter((entry): entry is SkippedEntry => !isPackage(entry));
    return {
      format,
      packages: distinct(packages, ({ id, version }) => `${foldId(id)}@${version?.toLowerCase() ?? ''}`),
      skipped: distinct(skipped, ({ entry, reason }) => `${entry}\n${reason}`),
    };
  });
}

function parse({ text: savedText, encodingError }: DecodedText): ParsedFile {
  const text = savedText.replace(/\r\n?/g, '\n').replace(CODE_FENCE, '');
  refuseMergeConflict(text);
  const readStructured = startsAsJson(text) ? readJson : /^\s*</.test(text) ? readXml : undefined;
  if (readStructured) {
    if (encodingError) throw encodingError;
    return readStructured(text);
  }
  refuseOtherText(text.slice(0, HEAD_LENGTH));
  return readList({ text, encodingError });
}

function refuseMergeConflict(text: string): void {
  const marker = text.search(/^<{7} /m);
  if (marker >= 0) throw new LineError(lineAt(text, marker), 'found a merge conflict marker. Resolve the conflict.');
}

/** Parts of these files would pass for a list. */
function refuseOtherText(head: string): void {
  if (/^Microsoft Visual Studio Solution File/m.test(head)) throw unresolvedFileError('a solution file');
  if (/^SPDXVersion:/m.test(head)) throw unknownFormatError('SPDX in tag-value form');
  if (/^NUGET\n +remote:/m.test(head)) throw unknownFormatError('a paket.lock');
  if (/^ +\[[^\]\n]+\]: *\n/m.test(head) && /^ +> \S/m.test(head)) {
    throw new InputError(`this is the console output of \`dotnet list package\`. Use ${LIST_COMMAND}.`);
  }
  const json = head.search(/^\{\s*"/m);
  if (json >= 0) throw new LineError(lineAt(head, json), 'JSON starts here, after other text. Remove that text.');
}

function distinct<T>(items: T[], keyOf: (item: T) => string): T[] {
  const seen = new Set<string>();
  return items.filter((item) => {
    const key = keyOf(item);
    return !seen.has(key) && seen.add(key);
  });
}
