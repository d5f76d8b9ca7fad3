import type { Context } from '../db/context.js';
import { packageKey } from '../nuget/package-ref.js';
import type { Change } from '../packages/change-feed.js';
import { allChanges, type AllChangesInput } from '../packages/changes.js';
import { InputError } from '../support/errors.js';
import { counted } from '../support/numbers.js';
import { someOf } from '../support/some-of.js';
import { check, type CheckInput } from './check/check.js';
import type { Fetcher } from './check/fetch.js';

export type ShippedChangesInput = AllChangesInput & Pick<CheckInput, 'files' | 'properties' | 'encoding' | 'noDev'>;

const MOST_NAMED = 5;

/** The events of the versions that `check` finds in some files. An id without a version stands for all its versions. */
export async function* shippedChanges(
  crawler: Fetcher & Pick<Context, 'signal'>,
  { files, properties, encoding, noDev, ...query }: ShippedChangesInput,
): AsyncGenerator<{ items: Change[] }> {
  const { packages, unchecked } = await check(crawler, { files, properties, encoding, noDev, failOn: [] });
  const warn = (what: string, names: string[]): void => {
    if (names.length > 0)
      crawler.log.warn(`${counted(names.length, 'entry', 'entries')} ${what}: ${someOf(names, 'other', MOST_NAMED)}`);
  };
  warn(
    'cannot be watched',
    unchecked.map(({ entry, reason }) => `${entry} (${reason})`),
  );
  warn(
    'would first come as `published`, not being in the copy',
    packages.filter(({ found }) => !found).map(({ id }) => id),
  );
  if (packages.length === 0) throw new InputError(`There is no NuGet package to watch in ${files.join(', ')}.`);

  const shipped = new Set(
    packages.map(({ id, version, requestedVersion }) => packageKey({ id, version: requestedVersion && version })),
  );
  yield* allChanges(
    crawler,
    query,
    ({ id, version }) => shipped.has(packageKey({ id, version })) || shipped.has(packageKey({ id, version: null })),
  );
}
