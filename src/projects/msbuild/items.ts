import { quote } from '../../support/printable.js';
import { remember } from '../../support/remember.js';
import type { Element } from './documents.js';
import type { Evaluation } from './evaluate.js';
import { apply, literalItem, setMetadata, UNKNOWN_ID } from './item-operations.js';
import { applies, type Truth } from './language/condition.js';
import type { Item, Scope } from './language/scope.js';
import { checkLimit } from './limits.js';
import { Unknown } from './unknown.js';

interface Step {
  element: Element;
  group: Element;
  file: string;
  truth: Truth;
  /** Of its group and of itself, among the steps of all types. */
  groupAt: number;
  at: number;
}

/** The SDK fills these from the folder. */
const DEFAULT_TYPES = new Set(['compile', 'content', 'none', 'embeddedresource', 'reference']);

/** MSBuild's second pass. A type is evaluated only when it is asked for, so that the others cannot matter. */
export function itemsOf({ scope, deferred }: Evaluation): (type: string) => Item[] {
  const steps = new Map<string, Step[]>();
  let at = 0;
  for (const { element: group, file, truth } of deferred) {
    if (!group.name.startsWith('item')) continue;
    const groupAt = at;
    scope.spend(group.children.length * 5);
    for (const element of group.children) {
      remember(steps, element.name, () => []).push({ element, group, file, truth, groupAt, at: at++ });
    }
  }

  const results = new Map<string, Item[]>();
  const itemsBefore = (type: string, end: number, depth: number): Item[] => {
    if (DEFAULT_TYPES.has(type)) throw new Unknown(`the items of ${quote(type)} are not evaluated`);
    checkLimit('levels in one expression', depth);
    const all = steps.get(type) ?? [];
    scope.spend(all.length);
    const operations = all.filter((step) => step.group.name === 'itemgroup' && step.at < end);
    return remember(results, `${type} ${operations.length}`, () => {
      const scopeAt = (file: string, before: number): Scope => ({
        ...scope,
        file,
        items: (other) => itemsBefore(other, before, depth + 1),
      });
      const truthOf = ({ element, group, file, at, groupAt, truth }: Step): Truth => {
        const ofGroup = group.attributes.condition ? applies(group, scopeAt(file, groupAt), truth) : truth;
        return element.attributes.condition ? applies(element, scopeAt(file, at), ofGroup) : ofGroup;
      };

      const defaults: Item = { id: UNKNOWN_ID, doubt: null, metadata: new Map(), place: null };
      for (const step of all.filter(({ group }) => group.name === 'itemdefinitiongroup')) {
        setMetadata(defaults, step.element, scopeAt(step.file, 0), truthOf(step));
      }
      let items: Item[] = [];
      for (const [index, step] of operations.entries()) {
        const { element, file, at } = step;
        const literal = literalItem(element);
        // A step that reads its own type finds the list so far.
        if (!literal && readsItems(element)) {
          scope.spend(items.length * 10);
          results.set(`${type} ${index}`, [...items]);
        }
        const truth = truthOf(step);
        if (truth === true && literal && defaults.metadata.size === 0) items.push(literal);
        else if (truth !== false) items = apply(items, element, defaults, scopeAt(file, at), truth);
        checkLimit('items of one type', items.length);
      }
      return items;
    });
  };
  return (type) => itemsBefore(type.toLowerCase(), Infinity, 0);
}

function readsItems({ attributes }: Element): boolean {
  return Object.values(attributes).some((text) => text?.includes('@('));
}
