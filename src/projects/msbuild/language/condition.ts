import { dirname } from 'node:path';
import { quote } from '../../../support/printable.js';
import { remember } from '../../../support/remember.js';
import type { Element } from '../documents.js';
import { attempt, known, Unknown } from '../unknown.js';
import { parseCondition, type Condition } from './condition-syntax.js';
import { expand } from './expand.js';
import { compareDotted } from './general-functions.js';
import { kindAt } from './path-functions.js';
import type { Scope } from './scope.js';
import { splitList, unescape } from './syntax.js';

/** Whether something applies, or why that cannot be told. */
export type Truth = boolean | Unknown;

const RELATIVE_TO_OWN_FILE = new Set(['import', 'importgroup', 'propertygroup']);
const parsed = new WeakMap<Element, Condition>();

/** Whether an element applies, inside one that does or may. */
export function applies(element: Element, scope: Scope, outer: Truth = true): Truth {
  const { name, attributes, place } = element;
  const text = attributes.condition;
  if (!text || outer === false) return outer;
  scope.spend(text.length);
  const folder = dirname(RELATIVE_TO_OWN_FILE.has(name) ? scope.file : scope.projectFile);
  const truth = attempt(place, () =>
    holds(
      remember(parsed, element, () => parseCondition(text)),
      scope,
      folder,
    ),
  );
  return truth === true ? outer : truth;
}

function holds(condition: Condition, scope: Scope, folder: string): boolean {
  const valueOf = (part: Condition): string =>
    part.kind === 'text' ? unescape(expand(part.text, scope)) : String(holds(part, scope, folder));
  switch (condition.kind) {
    case 'and':
    case 'or': {
      // One part can settle it, whatever the unknown ones are.
      const settling = condition.kind === 'or';
      let result: Truth = !settling;
      for (const part of condition.parts) {
        const truth = attempt(null, () => holds(part, scope, folder));
        if (truth === settling) return settling;
        if (result === !settling) result = truth;
      }
      return known(result);
    }
    case 'not':
      return !holds(condition.part, scope, folder);
    case 'compare':
      return compare(valueOf(condition.left), condition.operator, valueOf(condition.right));
    case 'exists': {
      const paths = splitList(expand(condition.text, scope));
      return paths.length > 0 && paths.every((path) => kindAt(unescape(path), folder, scope) !== null);
    }
    case 'hastrailingslash':
      return /[\\/]$/.test(unescape(expand(condition.text, scope)));
    case 'text': {
      const value = valueOf(condition);
      const truth = booleanOf(value);
      if (truth === undefined) throw new Unknown(`${quote(condition.text)} is ${quote(value)}, not true or false`);
      return truth;
    }
  }
}

function compare(left: string, operator: string, right: string): boolean {
  const areNumbers = isNumber(left) && isNumber(right);
  if (operator === '==' || operator === '!=') {
    const [a, b] = [left, right].map((text) => (areNumbers ? Number(text) : (booleanOf(text) ?? text.toLowerCase())));
    return (a === b) === (operator === '==');
  }
  if (!areNumbers && ![left, right].every((text) => /^\d+(?:\.\d+){0,3}$/.test(text))) {
    throw new Unknown(`${quote(left)} ${operator} ${quote(right)} compares what is not a number or a version`);
  }
  const order = areNumbers ? Number(left) - Number(right) : compareDotted(left, right, -1);
  return order === 0 ? operator.endsWith('=') : order < 0 === operator.startsWith('<');
}

function isNumber(text: string): boolean {
  return /^(?:[+-]?(?:\d+(?:\.\d*)?|\.\d+)|0x[\da-f]+)$/i.test(text);
}

function booleanOf(text: string): boolean | undefined {
  if (/^(?:true|on|yes|!false|!off|!no)$/i.test(text)) return true;
  return /^(?:false|off|no|!true|!on|!yes)$/i.test(text) ? false : undefined;
}
