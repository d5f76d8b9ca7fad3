import { PackageURL } from 'packageurl-js';
import { InputError, messageOf } from '../support/errors.js';
import { foldId, MAX_ID_LENGTH } from './id.js';
import { parseVersion } from './version.js';
import { printable, quote } from '../support/printable.js';

export interface PackageRef {
  id: string;
  /** Normalised; null when none was given. */
  version: string | null;
}

/** Marks that come along when text is copied from a page. The joiners U+200C and U+200D may be part of an id. */
const INVISIBLE = /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]/g;

/** Old ids follow no one grammar, so this holds only what shows that the text is something else. */
const NEVER_IN_AN_ID = /[\s\p{Cc}\p{Pi}\p{Pf}\ufffd/\\:,;"`<>|?*@=#%()[\]{}]/u;

/** Reads an id, `id@version` or a `pkg:nuget` purl. A version given both ways must be the same one. */
export function parsePackageRef(idOrPurl: string, version?: string): PackageRef {
  const text = tidy(idOrPurl);
  const [id, inlineVersion] = isPurl(text) ? splitPurl(text) : splitAtSign(text);
  const [inline, separate] = [exactVersion(inlineVersion), exactVersion(version)];
  if (inline && separate && inline.toLowerCase() !== separate.toLowerCase()) {
    throw new InputError(`${quote(text)} and ${quote(separate)} name different versions. Give only one.`);
  }
  return { id: checkedId(id.trim()), version: inline ?? separate };
}

export function tidy(text: string): string {
  return text.replace(INVISIBLE, '').trim();
}

export function isPurl(text: string): boolean {
  return /^pkg:/i.test(text);
}

/** The ecosystem of a purl, in lower case, with Syft's `dotnet` as `nuget`; undefined for other text. */
export function purlType(text: string): string | undefined {
  const type = /^pkg:\/*([\w.+-]+)\//i.exec(text)?.[1]?.toLowerCase();
  return type === 'dotnet' ? 'nuget' : type;
}

/** The feed that a purl names, if it is a purl and names one. */
export function feedOf(text: string): string | undefined {
  return isPurl(text) && text.includes('?') ? parsePurl(tidy(text)).qualifiers?.repository_url : undefined;
}

export function couldBeId(text: string): boolean {
  return text.length <= MAX_ID_LENGTH && /[^.-]/.test(text) && !NEVER_IN_AN_ID.test(text);
}

function checkedId(id: string): string {
  if (couldBeId(id)) return id;
  const character = NEVER_IN_AN_ID.exec(id)?.[0];
  let cause = '';
  if (id.length > MAX_ID_LENGTH) cause = `: it is over ${MAX_ID_LENGTH} characters long`;
  else if (character) cause = `: it contains ${/\s/.test(character) ? 'white space' : quote(character)}`;
  throw new InputError(`${quote(id)} is not a package id${cause}. Write ID, ID@VERSION or pkg:nuget/ID@VERSION.`);
}

function splitAtSign(text: string): [string, string?] {
  const at = text.indexOf('@');
  return at > 0 ? [text.slice(0, at), text.slice(at + 1)] : [text];
}

function splitPurl(text: string): [string, string?] {
  const { namespace, name, version } = parsePurl(text);
  if (purlType(text) === 'nuget' && !namespace) return [name, version];
  throw new InputError(`${quote(text)} is not a NuGet purl. Write pkg:nuget/ID@VERSION.`);
}

function parsePurl(text: string): PackageURL {
  try {
    return PackageURL.fromString(text);
  } catch (error) {
    const cause = printable(messageOf(error));
    throw new InputError(`${quote(text)} cannot be read (${cause}). Write pkg:nuget/ID@VERSION.`, { cause: error });
  }
}

function exactVersion(written = ''): string | null {
  const text = tidy(written);
  if (text === '') return null;
  // [1.2.3] and [1.2.3, 1.2.3] are NuGet's ways to write "exactly this version".
  const version = parseVersion(/^\[([^,]*)(?:, *\1)?\]$/.exec(text)?.[1] ?? text);
  if (version) return version.normalized;
  const fault = /^[[(<>=^~]|\*|\.x$/i.test(text) ? 'is a range, not one version' : 'is not a NuGet version';
  throw new InputError(`${quote(text)} ${fault}. Write the version in use, such as 1.2.3, or leave it out.`);
}

/** The same for every letter case of an id and a version. */
export function packageKey({ id, version }: PackageRef): string {
  return `${foldId(id)}@${version?.toLowerCase() ?? ''}`;
}
