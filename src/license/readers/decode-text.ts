import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';

/** A license file's text. Unlike a user's own file, it cannot be sent back, so an unknown encoding is a best guess. */
export function decodeText(bytes: Buffer, declaredCharset?: string): string {
  return iconv.decode(bytes, encodingOf(bytes, declaredCharset)).replaceAll('\0', '').toWellFormed();
}

function encodingOf(bytes: Buffer, declared = ''): string {
  if (/^(?:fffe|feff)/.test(bytes.toString('hex', 0, 2))) return 'utf-16';
  if (isUtf8(bytes)) return 'utf-8';
  return iconv.encodingExists(declared) && !/base64|hex/i.test(declared) ? declared : 'windows-1252';
}
