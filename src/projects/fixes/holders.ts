import { foldId } from '../../nuget/id.js';
import { nearestWithFallback } from '../../nuget/nearest-framework.js';
import { groupBy } from '../../support/collections.js';
import { reachedFrom } from '../resolve/project.js';
import type { Holder } from './raise.js';
import type { Row } from './rows.js';
import type { Trial } from './trials.js';

/** What can be raised to change a row: its references, those of the projects below it, and its pins. */
export function holdersIn({ projects }: Trial, row: Row): Holder[] {
  const root = projects.get(row.project.file) ?? row.project;
  const below = (row.target.isFlat ? [] : reachedFrom([root], projects).slice(1)).flatMap((project) => {
    const target = nearestWithFallback(row.target.framework, project.targets, ({ framework }) => framework);
    const passedOn = target && !target.isFlat ? target.references.filter(({ isPrivate }) => !isPrivate) : [];
    return target ? passedOn.map((reference): Holder => ({ project, target, reference, kind: 'upgrade' })) : [];
  });
  const { target } = row;
  const all = [
    ...target.references.map((reference): Holder => ({ project: root, target, reference, kind: 'upgrade' })),
    ...below,
    ...target.pins.map((reference): Holder => ({ project: root, target, reference, kind: 'pin' })),
  ].filter(({ reference }) => reference.place && !root.isOurs?.(reference.id));
  const byPlace = groupBy(all, ({ reference }) =>
    JSON.stringify([foldId(reference.id), reference.place, reference.range]),
  );
  return [...byPlace.values()].map(([first]) => first);
}

/** The references that bring a package in. One of the project's own to the package itself outranks all others. */
export function holdersOf(trial: Trial, row: Row, id: string): Holder[] {
  const leading = new Set([foldId(id)]);
  const isDirect = row.packages.get(foldId(id))?.direct;
  for (const lowerId of isDirect ? [] : leading) {
    for (const [other, { edges }] of row.nodes) if (edges.some((edge) => edge.lowerId === lowerId)) leading.add(other);
  }
  return holdersIn(trial, row).filter(
    ({ project, reference, kind }) =>
      kind === 'upgrade' && leading.has(foldId(reference.id)) && (!isDirect || project.file === row.project.file),
  );
}
