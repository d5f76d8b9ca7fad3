export interface Version {
  /** Always four. */
  numbers: readonly number[];
  labels: readonly string[];
  metadata: string | null;
  /** Label case kept, build metadata dropped. In lower case it is the version's identity. */
  normalized: string;
}

/** nuget.org allows 64 characters. */
export const MAX_VERSION_LENGTH = 200;

const INT32_MAX = 2 ** 31 - 1;
const DOTTED = '[0-9A-Za-z-]+(?:\\.[0-9A-Za-z-]+)*';
const VERSION = new RegExp(`^(\\d+(?:\\s*\\.\\s*\\d+){0,3})\\s*(?:-(${DOTTED}))?(?:\\+(${DOTTED}))?$`);

/** Parses as NuGet.Versioning does; null when it would refuse. */
export function parseVersion(text: string): Version | null {
  const match = text.length <= MAX_VERSION_LENGTH ? VERSION.exec(text.trim()) : null;
  if (!match) return null;
  const [, core = '', release, metadata] = match;
  const [major = 0, minor = 0, patch = 0, revision = 0] = core.split('.').map(Number);
  const numbers = [major, minor, patch, revision];
  const labels = release?.split('.') ?? [];
  if (numbers.some((number) => number > INT32_MAX) || labels.some((label) => /^0\d+$/.test(label))) return null;
  const normalized = `${major}.${minor}.${patch}${revision ? `.${revision}` : ''}${release ? `-${release}` : ''}`;
  return { numbers, labels, metadata: metadata ?? null, normalized };
}

export function isPrerelease(version: Version): boolean {
  return version.labels.length > 0;
}

/** -1, 0 or 1, in NuGet's order. */
export function compareVersions(a: Version, b: Version): number {
  for (const [index, number] of a.numbers.entries()) {
    const order = Math.sign(number - (b.numbers[index] ?? 0));
    if (order) return order;
  }
  if (!isPrerelease(a) || !isPrerelease(b)) return Math.sign(b.labels.length - a.labels.length);
  for (const [index, label] of a.labels.entries()) {
    const other = b.labels[index];
    const order = other === undefined ? 1 : compareLabels(label, other);
    if (order) return order;
  }
  return Math.sign(a.labels.length - b.labels.length);
}

/**
 * Bytes, in hex, that sort as `compareVersions` does and are equal only for the same version, so one index serves
 * both order and identity. The format is stored: changing it needs a migration.
 */
export function versionKey({ numbers, labels }: Version): string {
  const core = numbers.map(sizedNumber).join('');
  if (labels.length === 0) return `${core}ff`;
  const key = core + labels.map(labelKey).join('');
  // The labels -01 and -1 rank the same, yet name different versions.
  return labels.some((label) => /^-0\d*$/.test(label)) ? `${key}00${textKey(labels.join('.'))}` : key;
}

/** Unlike SemVer, NuGet calls a label a number only when it fits a signed 32-bit integer, sign included. */
function labelNumber(label: string): number | null {
  const number = /^-?\d+$/.test(label) ? Number(label) : NaN;
  return number >= -INT32_MAX - 1 && number <= INT32_MAX ? number : null;
}

function compareLabels(a: string, b: string): number {
  const [numberA, numberB] = [labelNumber(a), labelNumber(b)];
  if (numberA !== null && numberB !== null) return Math.sign(numberA - numberB);
  if (numberA !== null || numberB !== null) return numberA === null ? 1 : -1;
  const [textA, textB] = [a.toUpperCase(), b.toUpperCase()];
  return textA === textB ? 0 : textA < textB ? -1 : 1;
}

/** Numbers below 240 take one byte. Larger ones follow a byte that gives their length. */
function sizedNumber(number: number): string {
  const digits = number.toString(16);
  const bytes = digits.length % 2 ? `0${digits}` : digits;
  return number < 0xf0 ? bytes : `f${bytes.length / 2}${bytes}`;
}

function labelKey(label: string): string {
  const number = labelNumber(label);
  if (number === null) return `03${textKey(label)}00`;
  return number < 0 ? `01${(number + 2 ** 31).toString(16).padStart(8, '0')}` : `02${sizedNumber(Math.abs(number))}`;
}

function textKey(text: string): string {
  return Buffer.from(text.toUpperCase(), 'latin1').toString('hex');
}
