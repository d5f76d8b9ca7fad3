import { z } from 'zod';
import { reviewVersions, reviewWarnings, type ReviewEntry } from '../../licenses/curation/review.js';
import { counted } from '../../support/numbers.js';
import { someOf } from '../../support/some-of.js';
import { validated } from '../../support/validated.js';
import { check, type CheckInput } from '../check/check.js';
import type { Fetcher } from '../check/fetch.js';
import { lookUpInRounds } from '../check/report.js';

const NAMES_SHOWN = 10;

export type ReviewFilesInput = Pick<CheckInput, 'files' | 'properties' | 'encoding' | 'noDev' | 'policy'>;

export interface FilesReview {
  items: ReviewEntry[];
  /** False when some packages could not be looked at. `warnings` names them. */
  complete: boolean;
  warnings: string[];
}

const ANY = z.unknown().optional();
const KNOWN_KEYS = z.strictObject({ files: ANY, properties: ANY, encoding: ANY, noDev: ANY, policy: ANY });

/** The review queue for the packages that some files list, or that some projects restore. */
export async function reviewLicensesOf(crawler: Fetcher, input: ReviewFilesInput): Promise<FilesReview> {
  validated(KNOWN_KEYS, input);
  const { packages, unchecked } = await check(crawler, input);
  const names = new Map<number, { name: string; isPending: boolean }>();
  const undecided = packages.filter(({ license }) => license && !license.expression && license.source !== 'override');
  for await (const lookups of lookUpInRounds(crawler.db, undecided)) {
    for (const { ref, row } of lookups) {
      if (row) names.set(row.versionId, { name: `${ref.id} ${row.version}`, isPending: row.status === 'pending' });
    }
  }
  const { items, queued } = await reviewVersions(crawler.db, [...names.keys()]);
  const others = [...names].flatMap(([versionId, named]) => (queued.has(versionId) ? [] : named));
  const missing = packages.filter((each) => !each.found && !each.private);
  const warnings = [
    ...unchecked.map(({ file, entry, reason }) => `${file}: unchecked ${entry}: ${reason}`),
    ...naming(
      missing.map(({ id, version }) => `${id} ${version ?? ''}`.trim()),
      'not in the database, which `check --fetch` mends',
    ),
    ...naming(
      others.filter(({ isPending }) => isPending).map(({ name }) => name),
      'still to be looked up, which `check --fetch` does',
    ),
    ...naming(
      others.filter(({ isPending }) => !isPending).map(({ name }) => name),
      'with no license, and no text or URL to decide by; decide by id',
    ),
    ...(await reviewWarnings(crawler.db)),
  ];
  return { items, complete: unchecked.length + missing.length === 0, warnings };
}

function naming(names: string[], state: string): string[] {
  if (names.length === 0) return [];
  return [`${counted(names.length, 'version')} ${state}: ${someOf(names, 'other', NAMES_SHOWN)}.`];
}
