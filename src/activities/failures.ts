import { ApplicationFailure, TemporalFailure } from '@temporalio/common';
import type { ActivityInterceptorsFactory } from '@temporalio/worker';
import { ExplainedError, isAbort, messageOf } from '../support/errors.js';
import { SourceOutage } from '../nuget/feed.js';
import { isDatabaseOutage, isLockConflict } from '../db/database.js';
import { recordFailure } from '../catalog/crawl/sync-steps.js';
import { endOutage, recordOutage } from '../catalog/failing-syncs.js';
import { recordWait } from '../catalog/waits.js';
import type { Dependencies } from '../catalog/dependencies.js';

/** An error of no known kind may still be a passing one, so it gets this many attempts. */
const ATTEMPTS_WHEN_UNEXPECTED = 3;
/** The longest pause of the activities' retry policy. */
const NEXT_ATTEMPT_WITHIN_MS = 30_000;
const LONGEST_ATTEMPT_MS = 5 * 60_000;

/**
 * Sorts what activities throw. An outage is retried for as long as it lasts, and `status` says so. Anything else is a
 * fault that waiting will not cure: it fails the workflow, which frees the next sync to run, and is put on record.
 */
export function sortFailures({ db, log }: Pick<Dependencies, 'db' | 'log'>): ActivityInterceptorsFactory {
  const record = (writing: Promise<void>): Promise<void> =>
    writing.catch((error: unknown) => log.warn(`Cannot record a failure for \`status\`: ${messageOf(error)}`));
  return ({ info, cancellationSignal }) => ({
    inbound: {
      async execute(input, next) {
        const startedAt = Date.now();
        try {
          const result = await next(input);
          // A retry that gets through ends the outage. If the source is still down, the next to meet it says so again.
          if (info.attempt > 1) await record(endOutage(db));
          return result;
        } catch (error) {
          if (cancellationSignal.aborted || isExpected(error)) throw error;
          if (error instanceof SourceOutage) {
            // The next attempt will take about as long to learn whether it goes on.
            const until = new Date(
              Date.now() + NEXT_ATTEMPT_WITHIN_MS + Math.min(Date.now() - startedAt, LONGEST_ATTEMPT_MS),
            );
            await record(recordWait(db, 'source-outage', { reason: error.message, until }));
            await record(recordOutage(db, error.message));
            throw error;
          }
          if (info.attempt < ATTEMPTS_WHEN_UNEXPECTED) throw error;
          const message = `${info.activityType} failed: ${error instanceof ExplainedError ? error.message : String(error)}`;
          log.error({ stack: error instanceof Error ? error.stack : undefined }, message);
          await record(recordFailure(db, `${message} (workflow ${info.workflowExecution?.workflowId})`));
          throw ApplicationFailure.nonRetryable(message, 'UnexpectedError');
        }
      },
    },
  });
}

function isExpected(error: unknown): boolean {
  return isAbort(error) || error instanceof TemporalFailure || isDatabaseOutage(error) || isLockConflict(error);
}
