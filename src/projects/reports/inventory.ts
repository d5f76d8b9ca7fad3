import { licenseTextsOf, type StoredText } from '../../licenses/labels/label-texts.js';
import { packageKey } from '../../nuget/package-ref.js';
import { lookUpVersions } from '../../packages/version-lookup.js';
import { chunks } from '../../support/collections.js';
import { InputError } from '../../support/errors.js';
import { formatNumber } from '../../support/numbers.js';
import type { CheckedPackage } from '../check/report.js';
import type { Checked } from './format.js';
import { gapsOf } from './verdict.js';

/** A large solution has some 2,000. An SBOM of this many is still one that `check` reads. */
const MAX_ITEMS = 25_000;
const MAX_TEXT_CHARACTERS = 100_000_000;
const PACKAGES_PER_READ = 200;
const HASH_BYTES = { SHA256: 32, SHA512: 64 };

/** A checked package, with what SBOMs and notices say of it besides. */
export interface Item {
  checked: CheckedPackage;
  authors?: string;
  copyright?: string;
  projectUrl?: string | null;
  repositoryUrl?: string | null;
  /** Of the .nupkg. */
  hash?: { algorithm: keyof typeof HASH_BYTES; hex: string };
  /** The text that its license was read from. */
  text?: StoredText;
}

interface Row extends Record<'authors' | 'copyright' | 'hash' | 'algorithm', string | null> {
  id: number;
}

/** An item for each package of the report. Texts are read for those that `needsText` picks. */
export async function readInventory(
  { sql, report }: Checked,
  needsText: (checked: CheckedPackage) => boolean,
): Promise<Item[]> {
  if (report.packages.length + gapsOf(report).length > MAX_ITEMS)
    throw tooLarge(MAX_ITEMS, 'packages and unchecked entries');
  // A list may name a version twice, once as the latest.
  const distinct = new Map(report.packages.map((checked) => [packageKey(checked), checked]));
  const items = [...distinct.values()].map((checked): Item => ({ checked }));
  const contents = new Map<string, string>();
  let characters = 0;
  const refs = items.filter(({ checked }) => checked.found).map((item) => ({ ...item.checked, item }));
  for (const some of chunks(refs, PACKAGES_PER_READ)) {
    const found = (await lookUpVersions(sql, some)).flatMap(({ ref, row }) => (row ? { item: ref.item, row } : []));
    const rows = await sql.forList<Row>(
      `SELECT id, authors, copyright, package_hash AS hash, package_hash_algorithm AS algorithm
       FROM package_version FORCE INDEX (PRIMARY) WHERE id IN (?)`,
      [found.map(({ row }) => row.versionId)],
    );
    const byId = new Map(rows.map((row) => [row.id, row]));
    const withText = found.filter(({ item }) => needsText(item.checked)).map(({ row }) => row.versionId);
    const texts = await licenseTextsOf(sql, withText);
    for (const { item, row } of found) {
      const { authors, copyright, hash, algorithm } = byId.get(row.versionId) ?? {};
      item.authors = authors?.trim() || undefined;
      item.copyright = copyright?.trim() || undefined;
      item.projectUrl = row.projectUrl;
      item.repositoryUrl = row.repositoryUrl;
      item.hash = hashOf(algorithm?.toUpperCase(), hash);
      const text = texts.get(row.versionId);
      if (!text) continue;
      // Many packages share a text, which is then held once.
      if (!contents.has(text.digest)) characters += text.content.length;
      if (characters > MAX_TEXT_CHARACTERS) throw tooLarge(MAX_TEXT_CHARACTERS, 'characters of license text');
      item.text = { ...text, content: contents.get(text.digest) ?? text.content };
      contents.set(text.digest, item.text.content);
    }
  }
  return items;
}

export function tooLarge(limit: number, what: string): InputError {
  return new InputError(`This format holds up to ${formatNumber(limit)} ${what}. Check fewer files at a time.`);
}

function hashOf(algorithm: string | undefined, base64: string | null | undefined): Item['hash'] {
  if (algorithm !== 'SHA256' && algorithm !== 'SHA512') return undefined;
  const bytes = Buffer.from(base64 ?? '', 'base64');
  return bytes.length === HASH_BYTES[algorithm] ? { algorithm, hex: bytes.toString('hex') } : undefined;
}
