import { fileURLToPath } from 'node:url';
import { ApplicationFailure, IllegalStateError } from '@temporalio/common';
import {
  DefaultLogger,
  makeTelemetryFilterString,
  Runtime,
  type LogEntry,
  type WorkflowBundlePath,
} from '@temporalio/worker';
import { LRUCache } from 'lru-cache';
import { ExplainedError, isAbort, messageOf } from '../support/errors.js';
import type { Log } from '../support/log.js';
import { PACKAGE_ROOT } from '../support/product.js';

/** An outage fails every batch in the same words, again and again. Once in this time is enough to say so. */
const REPEAT_AFTER_MS = 30_000;

export const WORKFLOW_BUNDLE: WorkflowBundlePath = {
  codePath: fileURLToPath(new URL('dist/workflow-bundle.js', PACKAGE_ROOT)),
};

let isInstalled = false;

/** Routes the SDK's logs into ours, and leaves signals to the program. A process has one runtime, so the first call wins. */
export function installRuntime(log: Log, metricsAddress?: string): void {
  if (isInstalled) return;
  isInstalled = true;
  try {
    Runtime.install({
      logger: new DefaultLogger('WARN', forwardTo(log)),
      shutdownSignals: [],
      telemetryOptions: {
        logging: { filter: makeTelemetryFilterString({ core: 'ERROR', other: 'ERROR' }), forward: {} },
        ...(metricsAddress && { metrics: { prometheus: { bindAddress: metricsAddress } } }),
      },
    });
  } catch (error) {
    // A program that runs workers of its own has a runtime already, and keeps it.
    if (error instanceof IllegalStateError && !metricsAddress) return;
    if (!metricsAddress) throw error;
    throw new ExplainedError(
      `Cannot serve metrics on ${metricsAddress}: ${messageOf(error)}. Choose another --metrics-address.`,
    );
  }
}

function forwardTo(log: Log): (entry: LogEntry) => void {
  const saidLately = new LRUCache<string, true>({ max: 100, ttl: REPEAT_AFTER_MS });
  return ({ message, meta }) => {
    const error: unknown = meta?.error;
    const text =
      message === 'Activity failed' ? describeRetry(error) : `${message}${error ? `: ${messageOf(error)}` : ''}`;
    log.debug({ ...meta, error: undefined, err: error }, message);
    if (text === null || (error && saidLately.has(text))) return;
    saidLately.set(text, true);
    log.warn(text);
  };
}

function describeRetry(error: unknown): string | null {
  if (isAbort(error)) return null;
  if (error instanceof ApplicationFailure && error.nonRetryable) return error.message;
  const isFromMysql = error instanceof Error && 'sqlState' in error;
  return `Waiting to try again: ${isFromMysql ? 'MySQL: ' : ''}${messageOf(error)}`;
}
