import type { Command } from 'commander';
import { distinctAscending } from '../../collections.js';
import { InputError } from '../../errors.js';
import { parsePackageRef } from '../../manifest/package-ref.js';
import { counted } from '../../numbers.js';
import type { Sql } from '../../store/database.js';
import {
  acknowledgeDeadLetters,
  listDeadLetters,
  listFailedPages,
  makeDeadLettersDue,
} from '../../store/dead-letters.js';
import type { DeadLetter, FailedPage, FailureFilter } from '../../store/dead-letters.js';
import { EXIT } from '../exit-codes.js';
import { addSettings, jsonOption, noWorkerOption, pageArgument, type CommonFlags } from '../options.js';
import { printResult, table } from '../output.js';
import { withDatabase } from '../session.js';

interface FailureFlags extends CommonFlags {
  page?: number;
  all?: boolean;
}

interface Failures {
  deadLetters: DeadLetter[];
  failedPages: FailedPage[];
}

export function define(command: Command): void {
  const add = (
    subcommand: Command,
    needs: 'database' | 'worker',
    act: (filter: FailureFilter, flags: FailureFlags) => Promise<void>,
  ): Command =>
    addSettings(subcommand, needs)
      .argument('[id]', "only this package; or a purl, or a leaf's URL")
      .argument('[version]', 'only this version')
      .option('--page <number>', 'only this page', pageArgument)
      .addOption(jsonOption())
      .action((id: string | undefined, version: string | undefined, flags: FailureFlags) =>
        act(filterOf(id, version, flags), flags),
      );

  add(
    command.command('list', { isDefault: true }).description('List dead letters, and pages that cannot be fetched'),
    'database',
    list,
  );
  add(command.command('retry').description('Try them again now'), 'worker', retry)
    .option('--all', 'all of them, which is also the default')
    .addOption(noWorkerOption());
  add(
    command.command('ack').description('Accept dead letters as permanent, so that they stop causing exit 3'),
    'database',
    acknowledge,
  ).option('--all', 'all of them');
}

function filterOf(id: string | undefined, version: string | undefined, { page }: FailureFlags): FailureFilter {
  if (id === undefined) return { page };
  if (/^https?:\/\//.test(id)) return { page, url: id };
  const ref = parsePackageRef(id, version);
  return { page, id: ref.id, version: ref.version ?? undefined };
}

function list(filter: FailureFilter, flags: FailureFlags): Promise<void> {
  return withDatabase(flags, async ({ db }) => report(flags, await readFailures(db, filter)));
}

async function retry(filter: FailureFilter, flags: FailureFlags): Promise<void> {
  const [{ withWorker }, { requireSource }, { syncWithProgress }] = await Promise.all([
    import('../temporal-session.js'),
    import('../source-check.js'),
    import('./sync.js'),
  ]);
  await withWorker(
    flags,
    async (session) => {
      const due = [...(await makeDeadLettersDue(session.db, filter)), ...(await listFailedPages(session.db, filter))];
      const pages = distinctAscending(due.map(({ page }) => page));
      if (pages.length > 0) await syncWithProgress(flags, session, { pages, backfill: false });
      await report(flags, { retried: due.length, ...(await readFailures(session.db, filter)) });
    },
    { check: requireSource },
  );
}

async function acknowledge(filter: FailureFilter, flags: FailureFlags): Promise<void> {
  const isNarrowed = Object.values(filter).some((value) => value !== undefined);
  if (!isNarrowed && !flags.all)
    throw new InputError("Say which to accept: an id and version, a leaf's URL, --page or --all.");
  await withDatabase(flags, async ({ db }) => {
    const acknowledged = await acknowledgeDeadLetters(db, filter);
    if (isNarrowed && acknowledged.length === 0)
      throw new InputError('No dead letter matches. See `nuget-crawler failures list`.');
    await printResult(flags, { acknowledged }, () => [`Accepted ${counted(acknowledged.length, 'dead letter')}.`]);
  });
}

async function readFailures(sql: Sql, filter: FailureFilter): Promise<Failures> {
  return { deadLetters: await listDeadLetters(sql, filter), failedPages: await listFailedPages(sql, filter) };
}

async function report(flags: FailureFlags, failures: Failures & { retried?: number }): Promise<void> {
  const { deadLetters, failedPages, retried } = failures;
  const rows = [
    ...failedPages.map(({ page, url, error }) => [page, '(the page itself)', error, 'next sync', url]),
    ...deadLetters.map(({ page, id, version, error, acknowledged, nextRetryAt, url }) => [
      page,
      id === null ? '(unreadable item)' : `${id} ${version}`,
      `${error}${acknowledged ? ' (accepted)' : ''}`,
      nextRetryAt <= new Date() ? 'next sync' : `${nextRetryAt.toISOString().slice(0, 16)}Z`,
      url,
    ]),
  ];
  await printResult(flags, failures, () => [
    ...(retried === undefined ? [] : [`Retried ${counted(retried, 'failure')}.`]),
    ...(rows.length === 0 ? ['No failures.'] : table([['PAGE', 'WHAT', 'WHY', 'NEXT TRY', 'URL'], ...rows])),
  ]);
  if (failedPages.length > 0 || deadLetters.some((letter) => !letter.acknowledged)) process.exitCode = EXIT.findings;
}
