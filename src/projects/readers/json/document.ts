import { z } from 'zod';
import { isObject } from '../../../nuget/json-fields.js';
import { quote, shorten } from '../../../support/printable.js';
import { checkEntryCount } from '../limits.js';
import { lineAt, LineError } from '../problem.js';
import { linesOfObjects, parseJsonText, visitMembers } from './syntax.js';

type JsonPath = readonly PropertyKey[];

/** A value in a JSON file. It knows its place there, so that a fault in it can name a line. */
export interface JsonNode {
  /** `entries` counts the elements and properties that have been read from it. */
  file: { text: string; entries: number; lines?: Map<unknown, number> };
  path: JsonPath;
  value: unknown;
}

export const optionalText = z.string().nullish();
export const requiredText = z.string().trim().min(1);

const objectSchema = z.object({});

export function parseJson(savedText: string, lines = false): JsonNode {
  const { text, value } = parseJsonText(savedText);
  return { file: { text, entries: 0, lines: lines ? linesOfObjects(text, value) : undefined }, path: [], value };
}

/** Where an object starts, if the file was parsed with lines. */
export function startLine({ file, value }: JsonNode): number | undefined {
  return file.lines?.get(value);
}

export function keysOf(value: unknown): string[] {
  return isObject(value) ? Object.keys(value) : [];
}

export function child({ file, path, value }: JsonNode, key: string): JsonNode {
  return { file, path: [...path, key], value: isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined };
}

/** The elements of the array under `key`, which may be absent. */
export function elements(parent: JsonNode, key: string): JsonNode[] {
  const node = child(parent, key);
  const values = checked(node, z.array(z.unknown()).nullish()) ?? [];
  checkEntryCount((node.file.entries += values.length));
  return values.map((value, index) => ({ file: node.file, path: [...node.path, index], value }));
}

/**
 * The properties `depth` objects below `node`, read from the text: JSON.parse keeps only the last of a repeated key,
 * and moves a key such as the package id `1` to the front. `isWanted` chooses among the paths from `node`.
 */
export function properties(node: JsonNode, depth = 1, isWanted?: (keys: string[]) => boolean): [string, JsonNode][] {
  checked(node, objectSchema);
  const found: [string, JsonNode][] = [];
  const seen = new Set<string>();
  visitMembers(node.file.text, (path, offset) => {
    const level = path.length - node.path.length;
    if (level < 1 || level > depth || !startsWith(path, node.path)) return;
    const keys = path.slice(node.path.length).map(String);
    if (isWanted && !isWanted(keys)) return;
    const [key, identity] = [String(path.at(-1)), JSON.stringify(keys)];
    if (seen.has(identity)) {
      throw new LineError(lineAt(node.file.text, offset), `${quote(key)} is listed twice. Generate the file again.`);
    }
    seen.add(identity);
    const property = keys.reduce(child, node);
    if (level < depth) checked(property, objectSchema);
    else found.push([key, property]);
    checkEntryCount(node.file.entries + found.length);
  });
  node.file.entries += found.length;
  return found;
}

export function checked<T>(node: JsonNode, schema: z.ZodType<T>): T {
  const result = schema.safeParse(node.value, { reportInput: true });
  if (result.success) return result.data;
  const issue = result.error.issues[0];
  const path = [...node.path, ...(issue?.path ?? [])];
  const expected = issue?.code === 'invalid_type' ? ` in place of a JSON ${issue.expected}` : '';
  const fault = issue?.input === undefined ? 'is missing' : `holds ${describe(issue.input)}${expected}`;
  const message = `${quote(path.map(String).join('/'))} ${fault}. Correct it, or generate the file again.`;
  throw new LineError(lineOf({ ...node, path }), message);
}

function describe(value: unknown): string {
  return typeof value === 'string' ? quote(value) : shorten(JSON.stringify(value));
}

/** For a value that is missing, the line of its nearest ancestor. */
function lineOf({ file: { text }, path: wanted }: JsonNode): number {
  let nearest = { depth: 0, offset: 0 };
  visitMembers(text, (path, offset) => {
    if (nearest.depth < wanted.length && startsWith(wanted, path)) nearest = { depth: path.length, offset };
  });
  return lineAt(text, nearest.offset);
}

function startsWith(path: JsonPath, prefix: JsonPath): boolean {
  return prefix.every((key, index) => key === path[index]);
}
