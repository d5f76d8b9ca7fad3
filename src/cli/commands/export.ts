import type { Command } from 'commander';
import { allVersions } from '../../store/packages.js';
import { addSettings, jsonOption, type CommonFlags } from '../options.js';
import { jsonLine, write } from '../output.js';
import { withDatabase } from '../session.js';

export function define(command: Command): void {
  addSettings(command, 'database')
    .option('--include-deleted', 'include tombstones')
    .addOption(jsonOption())
    .action((flags: CommonFlags & { includeDeleted?: boolean }) =>
      withDatabase(flags, async ({ db }) => {
        for await (const record of allVersions(db)) {
          if (flags.includeDeleted || !record.deleted) await write(jsonLine(record));
        }
      }),
    );
}
