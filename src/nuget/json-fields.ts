import { parseStamp, type Stamp } from './stamp.js';

// The catalog is written from an RDF graph, so any field may be absent, blank, single or repeated.

export type Fields = Record<string, unknown>;

/** The document is JSON, but not what its URL promised. */
export class MalformedDocument extends Error {
  override name = 'MalformedDocument';
}

export function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function requireFields(value: unknown, what: string): Fields {
  if (!isObject(value)) throw new MalformedDocument(`${what} is not a JSON object`);
  return value;
}

export function requireList(value: unknown, what: string): unknown[] {
  if (!Array.isArray(value)) throw new MalformedDocument(`${what} is missing or not a list`);
  return value;
}

export function requireText(value: unknown, what: string): string {
  const text = textOf(value);
  if (text === null) throw new MalformedDocument(`${what} is missing`);
  return text;
}

export function listOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return value === undefined || value === null || value === '' ? [] : [value];
}

/** The first value, trimmed; null when blank. Half a surrogate pair, which MySQL refuses, becomes U+FFFD. */
export function textOf(value: unknown): string | null {
  const first: unknown = Array.isArray(value) ? value[0] : value;
  if (typeof first === 'number') return String(first);
  return typeof first === 'string' ? first.trim().toWellFormed() || null : null;
}

export function textsOf(value: unknown): string[] {
  return listOf(value)
    .map(textOf)
    .filter((text) => text !== null);
}

export function flagOf(value: unknown): boolean | null {
  const first: unknown = Array.isArray(value) ? value[0] : value;
  if (typeof first === 'boolean') return first;
  const text = textOf(first)?.toLowerCase();
  return text === 'true' || text === 'false' ? text === 'true' : null;
}

export function stampIn(value: unknown): Stamp | null {
  const text = textOf(value);
  return text === null ? null : parseStamp(text);
}
