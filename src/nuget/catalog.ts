import { foldId, MAX_ID_LENGTH } from './id.js';
import { readIdentity, type Identity } from './identity.js';
import { isObject, MalformedDocument, requireFields, requireList, requireText } from './json-fields.js';
import { stampIn, textOf, textsOf, type Fields } from './json-fields.js';
import { readLeafKind, type LeafKind } from './leaf.js';
import { laterStamp, latestPossibleStamp, parseStamp, type Stamp } from './stamp.js';
import { parseVersion } from './version.js';

export interface FeedResources {
  catalog: string;
  /** Both end in a slash, and are null when the source lacks them. */
  flatContainer: string | null;
  registration: string | null;
}

export interface IndexEntry {
  url: string;
  stamp: Stamp;
  count: number;
  commitId: string;
}

export interface CatalogIndex {
  stamp: Stamp | null;
  pages: IndexEntry[];
}

/** An item that cannot be read keeps its place, so that it is accounted for and the rest of its page lands. */
export type PageItem = { url: string; stamp: Stamp } & (
  { kind: LeafKind; identity: Identity } | { kind: 'unreadable'; identity: Identity | null; problem: string }
);

export interface CatalogPage {
  stamp: Stamp;
  /** Repeated URLs included, as the index counts them. */
  listedCount: number;
  /** One per URL. */
  items: PageItem[];
}

export function parseServiceIndex(document: unknown): FeedResources {
  const resources = requireList(requireFields(document, 'the document').resources, '"resources"').filter(isObject);
  const find = (type: string): string | null =>
    textOf(resources.find((resource) => textsOf(resource['@type']).includes(type))?.['@id']);
  const folder = (type: string): string | null => find(type)?.replace(/\/?$/, '/') ?? null;
  return {
    catalog: requireText(find('Catalog/3.0.0'), 'the catalog resource (Catalog/3.0.0)'),
    flatContainer: folder('PackageBaseAddress/3.0.0'),
    registration: folder('RegistrationsBaseUrl/3.6.0'),
  };
}

export function parseCatalogIndex(document: unknown): CatalogIndex {
  const pages = requireList(requireFields(document, 'the catalog index').items, '"items"').map((item) => {
    const entry = requireFields(item, 'an index entry');
    const url = requireText(entry['@id'], "an index entry's @id");
    const stamp = requireStamp(entry.commitTimeStamp, url);
    return { url, stamp, count: Number(entry.count) || 0, commitId: textOf(entry.commitId)?.slice(0, 64) ?? '' };
  });
  return { stamp: pages.reduce<Stamp | null>((newest, page) => laterStamp(page.stamp, newest), null), pages };
}

export function parseCatalogPage(document: unknown): CatalogPage {
  const page = requireFields(document, 'the page');
  const listed = requireList(page.items, '"items"');
  const stamp = requireStamp(page.commitTimeStamp, 'the page');
  const items = new Map<string, PageItem>();
  const [latest] = [stamp, latestPossibleStamp()].sort() as [Stamp, Stamp];
  for (const entry of listed) {
    const item = readItem(entry, stamp);
    if (item.stamp > latest) item.stamp = noLaterThanUrl(item.stamp, item.url);
    // Leaf URLs are dated to the second, so two commits can share one. It then holds the later.
    if (item.stamp >= (items.get(item.url)?.stamp ?? '')) items.set(item.url, item);
  }
  // Repeats must not make up the count of a page that lacks its own newest commit.
  const distinct = [...items.values()];
  return {
    stamp,
    listedCount: distinct.some((item) => item.stamp >= stamp) ? listed.length : items.size,
    items: distinct,
  };
}

/** The second in which a leaf was committed, where its URL has nuget.org's form. Only a hint: URLs are opaque. */
export function stampHintOf(leafUrl: string): Stamp | null {
  const folder = /\/(\d{4})\.(\d\d)\.(\d\d)\.(\d\d)\.(\d\d)\.(\d\d)\/[^/]+$/.exec(leafUrl);
  return folder && parseStamp(`${folder.slice(1, 4).join('-')}T${folder.slice(4).join(':')}.9999999Z`);
}

/** For a stamp that is in doubt. One that is later than its URL says becomes the start of the URL's second. */
export function noLaterThanUrl(stamp: Stamp, leafUrl: string): Stamp {
  const hint = stampHintOf(leafUrl);
  return hint !== null && hint < stamp ? `${hint.slice(0, 20)}0000000Z` : stamp;
}

/** How a page falls short of its index entry, as an old copy from a cache does. Null when it does not. */
export function shortfallOf(page: CatalogPage, entry: IndexEntry): string | null {
  if (page.listedCount < entry.count)
    return `it holds ${page.listedCount} of the ${entry.count} items that the index says`;
  return page.stamp < entry.stamp ? `it ends at ${page.stamp}, and the index says ${entry.stamp}` : null;
}

/** The newest commit that a page vouches for. */
export function newestCommitOf({ stamp, items }: CatalogPage): Stamp | null {
  const latest = latestPossibleStamp();
  if (stamp <= latest) return stamp;
  return items.reduce<Stamp | null>(
    (newest, item) => (item.stamp > latest ? newest : laterStamp(item.stamp, newest)),
    null,
  );
}

function readItem(entry: unknown, pageStamp: Stamp): PageItem {
  try {
    const item = requireFields(entry, 'the page item');
    return {
      url: requireText(item['@id'], "the page item's @id"),
      stamp: requireStamp(item.commitTimeStamp, 'the page item'),
      kind: readLeafKind(item['@type']),
      identity: readIdentity(item['nuget:id'], item['nuget:version']),
    };
  } catch (error) {
    if (!(error instanceof MalformedDocument)) throw error;
    const url = (isObject(entry) && textOf(entry['@id'])) || JSON.stringify(entry).slice(0, 1000);
    return { url, stamp: pageStamp, kind: 'unreadable', identity: identityIn(entry), problem: error.message };
  }
}

/** As much as a broken item says of what it is about. With an empty version, it may be about any. */
function identityIn(entry: unknown): Identity | null {
  const id = isObject(entry) ? textOf(entry['nuget:id']) : null;
  if (id === null || id.length > MAX_ID_LENGTH) return null;
  const version = parseVersion(textOf((entry as Fields)['nuget:version']) ?? '');
  if (version) return readIdentity(id, version.normalized);
  return { id, lowerId: foldId(id), version: '', versionKey: '', prerelease: false };
}

function requireStamp(value: unknown, owner: string): Stamp {
  const stamp = stampIn(value);
  if (stamp === null) throw new MalformedDocument(`${owner} has no valid commitTimeStamp`);
  return stamp;
}
