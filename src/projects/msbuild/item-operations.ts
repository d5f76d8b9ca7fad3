import { dirname } from 'node:path';
import { foldId } from '../../nuget/id.js';
import { remember } from '../../support/remember.js';
import { fullPath } from './disk.js';
import type { Element } from './documents.js';
import { applies, type Truth } from './language/condition.js';
import { expand, expandProperties } from './language/expand.js';
import { itemList } from './language/item-lists.js';
import type { Item, Scope } from './language/scope.js';
import { splitList, splitOutside, unescape } from './language/syntax.js';
import { checkLimit } from './limits.js';
import { attempt, Unknown } from './unknown.js';
import { hasWildcard, matchesPath } from '../../support/wildcard.js';

const OPERATIONS = new Set(['include', 'exclude', 'update', 'remove', 'condition', 'label']);
/** Stands for items of which not even the ids are known. */
export const UNKNOWN_ID = '';

const literals = new WeakMap<Element, Item | null>();

/** The item of an element that needs no evaluation. Projects share it, as most of a Directory.Packages.props is such. */
export function literalItem(element: Element): Item | null {
  return remember(literals, element, () => toLiteral(element));
}

function toLiteral({ attributes, children, place }: Element): Item | null {
  const { include = '', ...others } = attributes;
  const entries = Object.entries(others);
  const isLiteral =
    /^[\w.-]+$/.test(include) &&
    children.length === 0 &&
    entries.every(([name, value = '']) => !OPERATIONS.has(name) && !/[$@%]/.test(value));
  const metadata = new Map(entries.map(([name, value = '']) => [name, { value, place }]));
  return isLiteral ? { id: include, doubt: null, metadata, place } : null;
}

/** May add to `items`, but copies an item to change it. */
export function apply(items: Item[], element: Element, defaults: Item, scope: Scope, truth: true | Unknown): Item[] {
  const { update, remove } = element.attributes;
  if (update === undefined && remove === undefined) {
    const added = attempt(element.place, () => included(element, defaults, scope, truth));
    if (added instanceof Unknown) items.push({ ...defaults, doubt: added });
    else for (const item of added) items.push(item);
    attempt(element.place, () => checkLimit('items of one type', items.length));
    return items;
  }
  const matches = attempt(element.place, () => matcher(update ?? remove ?? '', element, scope));
  scope.spend(items.length * 10);
  const doubt = matches instanceof Unknown ? matches : truth;
  return items.flatMap((item) => {
    if (!(matches instanceof Unknown) && !matches(item.id)) return item;
    if (update === undefined) return doubt === true ? [] : { ...item, doubt };
    const changed = { ...item, metadata: new Map(item.metadata) };
    setMetadata(changed, element, scope, doubt);
    return changed;
  });
}

function included(element: Element, defaults: Item, scope: Scope, truth: true | Unknown): Item[] {
  const { include = '', exclude } = element.attributes;
  const isExcluded = exclude === undefined ? undefined : matcher(exclude, element, scope);
  const items: Item[] = [];
  for (const part of partsOf(include, scope)) {
    const isPattern = typeof part === 'string' && hasWildcard(part);
    const found = isPattern
      ? scope.disk.glob(fullPath(dirname(scope.projectFile), unescape(part)), scope.spend)
      : [typeof part === 'string' ? unescape(part) : part];
    for (const each of found) {
      const source = typeof each === 'string' ? { ...defaults, id: each } : each;
      if (isExcluded?.(source.id)) continue;
      const item: Item = {
        id: source.id,
        doubt: source.doubt ?? (truth === true ? null : truth),
        metadata: new Map([...defaults.metadata, ...source.metadata]),
        place: element.place ?? source.place,
      };
      setMetadata(item, element, scope, true);
      checkLimit('items of one type', items.push(item));
    }
  }
  return items;
}

/** The escaped names and patterns of a list, and the items that it takes from other lists. */
function partsOf(text: string, scope: Scope): (string | Item)[] {
  const expanded = expandProperties(text, scope);
  if (!expanded.includes('@(')) return splitList(expanded);
  return splitOutside(expanded, ';').flatMap((part): (string | Item)[] =>
    /^@\(.*\)$/s.test(part) ? itemList(part.slice(2, -1), scope).items : splitList(expand(part, scope)),
  );
}

function matcher(text: string, { name, attributes }: Element, scope: Scope): (id: string) => boolean {
  if (attributes.matchonmetadata) throw new Unknown('MatchOnMetadata is not evaluated');
  const keyOf = (id: string): string =>
    foldId(name === 'projectreference' || /[\\/]/.test(id) ? fullPath(dirname(scope.projectFile), id) : id);
  const keys = new Set<string>();
  const patterns: string[] = [];
  for (const part of partsOf(text, scope)) {
    if (typeof part !== 'string' && part.doubt) throw part.doubt;
    if (typeof part !== 'string') keys.add(keyOf(part.id));
    else if (hasWildcard(part)) patterns.push(keyOf(unescape(part)));
    else keys.add(keyOf(unescape(part)));
  }
  return (id) => {
    const key = keyOf(id);
    for (const pattern of patterns) scope.spend((pattern.length * key.length) / 20 + 20);
    return id !== UNKNOWN_ID && (keys.has(key) || patterns.some((pattern) => matchesPath(pattern, key)));
  };
}

export function setMetadata(item: Item, element: Element, outerScope: Scope, outer: Truth): void {
  const scope = { ...outerScope, item };
  const set = (name: string, text: string, { place }: Element, truth: Truth): void => {
    if (truth === false) return;
    scope.spend(50);
    const value = attempt(place, () => expand(text, scope));
    if (truth === true) item.metadata.set(name, { value, place });
    else if (value !== (item.metadata.get(name)?.value ?? '')) item.metadata.set(name, { value: truth, place });
  };
  scope.spend(item.metadata.size * 10 + 50);
  for (const [name, text = ''] of Object.entries(element.attributes)) {
    if (!OPERATIONS.has(name)) set(name, text, element, outer);
  }
  for (const child of element.children) set(child.name, child.text, child, applies(child, scope, outer));
}
