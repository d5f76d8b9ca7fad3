import { z } from 'zod';
import { PROJECT_REFERENCE, skip, type Entry } from '../entry.js';
import { parsePackageRef } from '../package-ref.js';
import { atNode, checked, child, optionalText, properties, requiredText, type JsonNode } from './document.js';

const dependencySchema = z.object({ type: optionalText });

/** packages.lock.json: the packages of every framework and runtime. */
export function readLockFile(root: JsonNode): Entry[] {
  return properties(child(root, 'dependencies'), 2).map(([id, dependency]) => readDependency(id, dependency));
}

function readDependency(id: string, node: JsonNode): Entry {
  const { type } = checked(node, dependencySchema);
  if (type?.trim().toLowerCase() === 'project') return skip(id, PROJECT_REFERENCE);
  const resolved = child(node, 'resolved');
  return atNode(resolved, () => parsePackageRef(id, checked(resolved, requiredText)));
}
