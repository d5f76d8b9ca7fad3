import { condition, continueAsNew, log, ParentClosePolicy, setDefaultSignalHandler } from '@temporalio/workflow';
import { setHandler, startChild, uuid4, workflowInfo } from '@temporalio/workflow';
import { counted } from '../numbers.js';
import { pauseSignal, resumeSignal, resyncSignal, type ResyncRequest } from './messages.js';
import { RESYNC_WORKFLOW_ID } from './names.js';
import { trackProgress } from './progress.js';
import { readResyncRequest } from './resync-request.js';
import { resync } from './resync.js';
import { bookkeeping } from './steps.js';

const EVENTS_PER_RUN = 500;
/** A backlog is served first, as it may not fit in one payload. Only one that never lets up is carried over. */
const EVENTS_WITH_BACKLOG = 9000;

type Order = { resync: ResyncRequest } | { paused: boolean };

export interface ListenerInput {
  /** Carried across continue-as-new. */
  waiting?: Order[];
}

/**
 * Stays open as `nuget-resync` and takes the signals. Each resync gets a workflow of its own that outlives this run,
 * so none waits behind another.
 */
export async function resyncListener({ waiting = [] }: ListenerInput = {}): Promise<never> {
  const report = trackProgress({ phase: 'Waiting for signals', done: 0, total: null });
  const drop = (signal: string, problem: string): void => log.warn(`A "${signal}" signal was dropped: ${problem}.`);
  setHandler(resyncSignal, (payload: unknown) => {
    const request = readResyncRequest(payload);
    if (typeof request === 'string') drop('resync', request);
    else waiting.push({ resync: request });
  });
  setHandler(pauseSignal, () => void waiting.push({ paused: true }));
  setHandler(resumeSignal, () => void waiting.push({ paused: false }));
  setDefaultSignalHandler((signal) => drop(signal, 'the signals are resync, pause and resume'));

  const isLong = (): boolean => workflowInfo().historyLength > EVENTS_PER_RUN || workflowInfo().continueAsNewSuggested;
  for (let done = 0; workflowInfo().historyLength < EVENTS_WITH_BACKLOG;) {
    await condition(() => waiting.length > 0 || isLong());
    const order = waiting.shift();
    if (!order) break;
    await ('resync' in order ? startResync(order.resync) : bookkeeping.setPaused(order));
    report({ done: ++done });
  }
  return continueAsNew<typeof resyncListener>({ waiting });
}

async function startResync(request: ResyncRequest): Promise<void> {
  const workflowId = `${RESYNC_WORKFLOW_ID}-${uuid4()}`;
  const { packages = [], pages = [], since, all, requestId = workflowId } = request;
  const scope = [
    packages.length > 0 && counted(packages.length, 'package'),
    pages.length > 0 && counted(pages.length, 'page'),
    since && `since ${since}`,
    all && 'everything',
  ];
  await startChild(resync, {
    workflowId,
    args: [{ ...request, requestId }],
    parentClosePolicy: ParentClosePolicy.ABANDON,
    staticSummary: `Resync ${scope.filter(Boolean).join(', ')}`,
  });
}
