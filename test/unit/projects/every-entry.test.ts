import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { onlySkipped } from '../../../src/projects/readers/notes.js';
import { entriesOf, names, read } from './files.js';
import { WRITERS, type Item } from './writers.js';

const PACKAGES: Item['kind'][] = ['package', 'runtime pack'];
const CERTAINLY_NOT_NUGET: Item['kind'][] = ['project', 'npm', 'file'];

/** Words that a reader could take for its own syntax, or for a header. */
const WORDS = [
  'Paket',
  'NUGET',
  'GROUP',
  'Name',
  'Package',
  'version',
  'Total',
  'dependencies',
  'constructor',
  'Acme.Json',
  'a-b_c',
  'Zoë',
];

const version = fc
  .tuple(fc.nat(20), fc.nat(20), fc.nat(300), fc.constantFrom('', '.7', '-rc.1'))
  .map(([major, minor, patch, rest]) => `${major}.${minor}.${patch}${rest}`);

const seed = 10;

/** The number in each id shows which item an outcome is about. */
function itemsOf(kinds: Item['kind'][]) {
  const item = fc.record({
    kind: fc.constantFrom(...kinds),
    id: fc.constantFrom(...WORDS),
    version,
    variant: fc.nat(11),
  });
  return fc
    .array(item, { minLength: 1, maxLength: 8 })
    .map((items) => items.map((one, n) => ({ ...one, id: `${one.id}.N${n}` })));
}

const markOf = (text: string) => /\.N\d/.exec(text)?.[0] ?? [];

describe('every entry becomes a package, is unchecked, or is certainly not from NuGet', () => {
  it.each(Object.entries(WRITERS))('in %s', async (_, { kinds, write }) => {
    const property = fc.asyncProperty(itemsOf(kinds), async (items) => {
      const manifest = await read(write(items));
      const packages = items.filter(({ kind }) => PACKAGES.includes(kind));
      const foreign = items.filter(({ kind }) => CERTAINLY_NOT_NUGET.includes(kind));
      const doubtful = items.filter((item) => !packages.includes(item) && !foreign.includes(item));
      expect(names(manifest).sort()).toEqual(packages.map(({ id, version }) => `${id}@${version}`).sort());
      expect(entriesOf(manifest.unchecked).map(markOf).sort()).toEqual(doubtful.map(({ id }) => markOf(id)).sort());
      expect(entriesOf(onlySkipped(manifest)).flatMap(markOf).sort()).toEqual(
        foreign.map(({ id }) => markOf(id)).sort(),
      );
    });
    await fc.assert(property, { seed, numRuns: 60 });
  });

  it('in a list of ids that look like headers', async () => {
    const ids = fc.uniqueArray(
      fc.constantFrom('Paket', 'FAKE', 'NUGET', 'Total', 'Components', 'Library', 'Acme.Json'),
      { minLength: 2, maxLength: 4 },
    );
    const property = fc.asyncProperty(ids, async (written) => {
      const manifest = await read(written.join('\n'));
      const seen = [...names(manifest), ...entriesOf(manifest.unchecked)];
      expect(seen).toEqual(expect.arrayContaining(written));
    });
    await fc.assert(property, { seed, numRuns: 100 });
  });
});
