import { readFileSync, statSync } from 'node:fs';
import { codeOf, InputError, messageOf } from '../../support/errors.js';
import { remember } from '../../support/remember.js';
import { decode } from '../readers/decode.js';
import { lineFinder } from '../readers/lines.js';
import { LineError } from '../readers/problem.js';
import { parseXml, type XmlElement } from '../readers/xml/document.js';
import { Disk } from './disk.js';
import { checkLimit } from './limits.js';
import { Refusal, type Place } from './unknown.js';

/** Names are in lower case. */
export interface Element {
  name: string;
  attributes: XmlElement['attributes'];
  children: Element[];
  text: string;
  /** Null in what stands for the SDK. */
  place: Place | null;
}

const PLAIN_ELEMENT = /<[^>"']*(?:(?:"[^"]*"|'[^']*')[^>"']*)*>([^<]*)<\//y;

/** A disk that also parses each file once, however many projects share it. */
export class Documents extends Disk {
  private readonly roots = new Map<string, Element | Refusal>();

  root(file: string, name: string): Element {
    const root = remember(this.roots, file, () => refusalOr(file, () => parseRoot(readText(file), file)));
    if (root instanceof Refusal) throw root;
    if (root.name !== name.toLowerCase()) throw new Refusal(root.place, `the root element is not <${name}>.`);
    return root;
  }
}

export function readText(file: string): string {
  const text = refusalOr(file, () => {
    const stats = statSync(file);
    // Reading a pipe or a device might never end.
    if (!stats.isFile()) throw new InputError('this is not a regular file.');
    checkLimit('bytes in one file', stats.size);
    const bytes = readFileSync(file);
    // The XML parser counts its offsets after the same change.
    return decode(bytes, {}).text.replace(/\r\n?/g, '\n');
  });
  if (text instanceof Refusal) throw text;
  return text;
}

export function parseRoot(text: string, file: string | null): Element {
  const lineOf = lineFinder(text);
  const convert = (element: XmlElement): Element => {
    const { name, attributes, children, offset } = element;
    const place = file === null ? null : { file, line: lineOf(offset) };
    return { name, attributes, text: untrimmed(element, text), place, children: children.map(convert) };
  };
  const [root] = parseXml(text);
  if (!root) throw new InputError('the file has no XML element.');
  return convert(root);
}

/** The parser trims a value, and MSBuild does not: to a condition, `<Use> true </Use>` is not 'true'. */
function untrimmed({ text, offset }: XmlElement, source: string): string {
  if (text === '') return text;
  PLAIN_ELEMENT.lastIndex = offset;
  const content = PLAIN_ELEMENT.exec(source)?.[1] ?? '';
  return content.slice(0, content.length - content.trimStart().length) + text + content.slice(content.trimEnd().length);
}

export function childrenNamed(element: Element, name: string): Element[] {
  return element.children.filter((child) => child.name === name);
}

function refusalOr<T>(file: string, read: () => T): T | Refusal {
  try {
    return read();
  } catch (error) {
    if (error instanceof Refusal) return error;
    if (error instanceof LineError) return new Refusal({ file, line: error.line }, error.message);
    if (error instanceof InputError) return new Refusal(file, error.message);
    if (codeOf(error) === undefined) throw error;
    return new Refusal(file, `cannot be read (${messageOf(error)}).`);
  }
}
