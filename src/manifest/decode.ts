import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { InputError } from '../errors.js';
import { readBytes } from './bytes.js';
import { inFile, lineAt, LineError, quote } from './problem.js';

export interface DecodeOptions {
  /** For a file that is neither UTF-8 nor UTF-16. A byte order mark outranks it. */
  encoding?: string;
}

export interface DecodedText {
  text: string;
  /** Set when the encoding is unknown. Every byte outside ASCII then reads as `UNDECODED`. */
  encodingError?: LineError;
}

export const UNDECODED = '\ufffd';

const SAMPLE_BYTES = 4096;

/** The UTF-32 mark begins with the UTF-16 one, so it comes first. */
const BYTE_ORDER_MARKS = [
  ['fffe0000', 'utf-32le'],
  ['0000feff', 'utf-32be'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
  ['efbbbf', 'utf-8'],
] as const;

const BINARY_SIGNATURES = [
  ['504b0304', 'this is a workbook (.xlsx, .ods) or another zip archive. Save the sheet as CSV, or unpack the file.'],
  ['d0cf11e0', 'this is an .xls workbook or another Office file. Save the sheet as CSV.'],
  ['1f8b', 'this is a gzip archive. Unpack it first.'],
  ['255044462d', 'this is a PDF. Save its content as plain text.'],
] as const;

/** Reads a text file however it was saved. '-' is standard input. */
export async function readTextFile(path: string, options: DecodeOptions = {}): Promise<string> {
  return inFile(path, async () => {
    const { text, encodingError } = decode(await readBytes(path), options);
    if (encodingError) throw encodingError;
    return text;
  });
}

export function decode(bytes: Buffer, { encoding }: DecodeOptions): DecodedText {
  if (encoding !== undefined) checkEncoding(encoding);
  const binary = matchStart(bytes, BINARY_SIGNATURES);
  if (binary) throw new InputError(binary);

  const marked = matchStart(bytes, BYTE_ORDER_MARKS) ?? unmarkedUtf16(bytes);
  const known = marked ?? encoding ?? (isUtf8(bytes) ? 'utf-8' : declaredInXml(bytes));
  const text = known ? iconv.decode(bytes, known) : iconv.decode(bytes, 'ascii');
  checkIsText(text);

  const firstUndecoded = text.indexOf(UNDECODED);
  // Valid UTF-8 may hold a replacement character of its own.
  if (firstUndecoded < 0 || (/^utf-?8$/i.test(known ?? '') && isUtf8(bytes))) return { text };
  const fix = marked
    ? 'Save the file again as UTF-8.'
    : "Give the file's encoding with --encoding (such as windows-1252, cp949 or shift_jis), or save it as UTF-8.";
  const line = known ? lineAt(text, firstUndecoded) : firstLineNotUtf8(bytes);
  const encodingError = new LineError(line, `the text is not valid ${known ?? 'UTF-8'}. ${fix}`);
  if (known) throw encodingError;
  return { text, encodingError };
}

function checkEncoding(encoding: string): void {
  if (isTextEncoding(encoding)) return;
  throw new InputError(`--encoding ${quote(encoding)} is not known. Use a name such as windows-1252 or cp949.`);
}

function isTextEncoding(name: string): boolean {
  return iconv.encodingExists(name) && !/base64|hex/i.test(name);
}

function matchStart(bytes: Buffer, table: readonly (readonly [string, string])[]): string | undefined {
  const start = bytes.toString('hex', 0, 8);
  return table.find(([signature]) => start.startsWith(signature))?.[1];
}

/** In UTF-16 each ASCII character has a zero byte, always on the same side. */
function unmarkedUtf16(bytes: Buffer): string | undefined {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const zerosAt = (parity: number): number => sample.filter((byte, index) => !byte && index % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (Math.max(even, odd) < sample.length / 8) return undefined;
  if (odd > even * 4) return 'utf-16le';
  return even > odd * 4 ? 'utf-16be' : undefined;
}

function declaredInXml(bytes: Buffer): string | undefined {
  const name = /^\s*<\?xml[^>]*encoding=["']([\w-]+)/.exec(bytes.toString('latin1', 0, 200))?.[1];
  return name && isTextEncoding(name) && !/^utf/i.test(name) ? name : undefined;
}

function checkIsText(text: string): void {
  if (text.trim() === '') throw new InputError('the file is empty. Check the step that wrote it.');
  const nul = text.indexOf('\0');
  if (nul < 0) return;
  throw new LineError(lineAt(text, nul), 'found a NUL byte, so the file is binary or damaged. Save it as plain text.');
}

function firstLineNotUtf8(bytes: Buffer): number {
  const text = bytes.toString('utf8');
  return lineAt(text, text.indexOf(UNDECODED));
}
