import type { Command } from 'commander';
import type { PackageOutcome, PageOutcome } from '../../catalog/resync-requests.js';
import { parseResyncInput, resync, type ResyncSummary } from '../../catalog/resync.js';
import type { Stamp } from '../../nuget/stamp.js';
import { counted } from '../../support/numbers.js';
import { EXIT } from '../exit-codes.js';
import {
  addSettings,
  jsonOption,
  noWorkerOption,
  pageArgument,
  repeatable,
  stampArgument,
  type CommonFlags,
} from '../options.js';
import { printResult } from '../output.js';
import { table } from '../../support/table.js';
import { addFileOptions, readPackageFile, type FileFlags } from '../package-file.js';
import { withCrawler } from '../session.js';

interface ResyncFlags extends CommonFlags, FileFlags {
  page?: number[];
  since?: Stamp;
  all?: boolean;
}

export function define(command: Command): void {
  addFileOptions(addSettings(command, 'worker'))
    .argument('[id...]', 'package ids or purls; missing versions are backfilled too')
    .option('--page <number>', 'a catalog page; may be repeated', repeatable(pageArgument))
    .option('--since <time>', 'everything committed from this time on', stampArgument)
    .option('--all', 'everything')
    .addOption(noWorkerOption())
    .addOption(jsonOption())
    .action(run);
}

async function run(ids: string[], flags: ResyncFlags): Promise<void> {
  const { page: pages, since, all } = flags;
  const input = parseResyncInput({ packages: [...ids, ...(await readPackageFile(flags))], pages, since, all });
  const { hasFindings, ...result } = await withCrawler(flags, (crawler) => resync(crawler, input), { uses: 'worker' });
  if (hasFindings) process.exitCode = EXIT.findings;
  await printResult(flags, result, () => [
    ...table([
      ...result.packages.map(describePackage),
      ...result.missingVersions.map(({ id, version }) => [
        `${id} ${version}`,
        'missing',
        'the source gave no such version',
      ]),
      ...result.pages.map(describePage),
    ]),
    ...(all || since ? [describeSpan(all ? 'everything' : `everything since ${since}`, result)] : []),
  ]);
}

function describeSpan(span: string, { failures, accepted }: Pick<ResyncSummary, 'failures' | 'accepted'>): string {
  return failures > 0
    ? `The resync of ${span} left ${counted(failures, 'failure')}. See \`nuget-crawler failures\`.`
    : `Resynced ${span}, with 0 failures${apartFrom(accepted)}.`;
}

function describePackage(result: PackageOutcome): string[] {
  const found =
    `${counted(result.versions, 'version')}, ${result.backfilled} backfilled` +
    (result.updated > 0 ? `, ${result.updated} updated` : '') +
    (result.absent > 0 ? `, ${result.absent} that the source does not list` : '');
  return [
    result.id,
    result.outcome,
    result.outcome === 'unknown' ? 'the source has no such package' : found + trouble(result),
  ];
}

function describePage(result: PageOutcome): string[] {
  const detail = result.outcome === 'unknown' ? "not in the catalog's index" : trouble(result).slice(2);
  return [`page ${result.page}`, result.outcome, detail];
}

function trouble({ deadLetters, accepted, error }: PackageOutcome | PageOutcome): string {
  return (
    (deadLetters > 0 ? `, ${counted(deadLetters, 'dead letter')}` : '') +
    apartFrom(accepted) +
    (error === null ? '' : `, ${error}`)
  );
}

function apartFrom(accepted: number): string {
  return accepted > 0 ? `, apart from ${counted(accepted, 'accepted failure')}` : '';
}
