import type { Command } from 'commander';
import { ExplainedError } from '../../errors.js';
import { findPackage, versionsOfPackage } from '../../store/packages.js';
import type { VersionRecord } from '../../store/version-records.js';
import { addSettings, jsonOption, type CommonFlags } from '../options.js';
import { printResult, table } from '../output.js';
import { withDatabase } from '../session.js';

export function define(command: Command): void {
  addSettings(command, 'database')
    .argument('<id>', 'a package id, in any letter case')
    .addOption(jsonOption())
    .action((wanted: string, flags: CommonFlags) =>
      withDatabase(flags, async ({ db }) => {
        const row = await findPackage(db, wanted);
        if (!row) throw new ExplainedError(`${wanted} is not in the database.`);
        const versions: VersionRecord[] = [];
        for await (const record of versionsOfPackage(db, row)) if (!record.deleted) versions.push(record);
        const { id, highestVersion, latestVersion, latestStableVersion } = row;
        await printResult(flags, { id, highestVersion, latestVersion, latestStableVersion, versions }, () =>
          table(versions.map((record) => [record.version, record.published, record.license.expression])),
        );
      }),
    );
}
