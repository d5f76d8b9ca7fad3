import type { Command } from 'commander';
import { ExplainedError } from '../../errors.js';
import { parsePackageRef, type PackageRef } from '../../manifest/package-ref.js';
import type { Sql } from '../../store/database.js';
import { readEvidence } from '../../store/licenses/evidence.js';
import { findPackage, summaryOf, versionsOfPackage } from '../../store/packages.js';
import { readVersionDetails } from '../../store/version-details.js';
import type { VersionRecord } from '../../store/version-records.js';
import { describeEvidence } from '../evidence.js';
import { addSettings, jsonOption, type CommonFlags } from '../options.js';
import { printResult } from '../output.js';
import { describePackage, describeVersion } from '../package-page.js';
import { withDatabase } from '../session.js';

interface ShowFlags extends CommonFlags {
  all?: boolean;
  evidence?: boolean;
}

export function define(command: Command): void {
  addSettings(command, 'database')
    .argument('<id>', 'a package id, ID@VERSION or a purl, in any letter case')
    .argument('[version]')
    .option('--all', 'list every version, not only the highest 20; JSON always does')
    .option('--evidence', 'add what the license rests on: each source that was read, and its text')
    .addOption(jsonOption())
    .action((id: string, version: string | undefined, flags: ShowFlags) => {
      const ref = parsePackageRef(id, version);
      return withDatabase(flags, ({ db }) => show(flags, db, ref));
    });
}

async function show(flags: ShowFlags, sql: Sql, ref: PackageRef): Promise<void> {
  const [owner, found] = await Promise.all([findPackage(sql, ref.id), readVersionDetails(sql, ref)]);
  if (!owner || !found) {
    const name = `${ref.id} ${ref.version ?? ''}`.trim();
    throw new ExplainedError(`${name} is not in the database. \`nuget-crawler explain ${name}\` says why.`);
  }
  const { details, versionId } = found;
  const evidence = flags.evidence ? await readEvidence(sql, versionId) : undefined;
  const appendix = evidence ? ['', `License evidence for ${details.version}`, ...describeEvidence(evidence)] : [];
  if (ref.version !== null) {
    return printResult(flags, { ...details, evidence }, () => [...describeVersion(details), ...appendix]);
  }
  const versions: VersionRecord[] = [];
  for await (const record of versionsOfPackage(sql, owner)) if (!record.deleted) versions.push(record);
  await printResult(flags, { ...summaryOf(owner), versions, evidence }, (summary) => [
    ...describePackage(summary, details, versions, flags.all === true),
    ...appendix,
  ]);
}
