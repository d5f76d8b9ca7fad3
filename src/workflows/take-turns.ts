import { WorkflowExecutionAlreadyStartedError } from '@temporalio/common';
import { sleep } from '@temporalio/workflow';

const LONGEST_WAIT_MS = 120_000;

/** Runs a child with a fixed id, first waiting for any other run that holds the id. */
export async function takeTurns<T>(runChild: () => Promise<T>): Promise<T> {
  for (let wait = 500; ; wait = Math.min(wait * 1.5, LONGEST_WAIT_MS)) {
    try {
      return await runChild();
    } catch (error) {
      if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
      await sleep(Math.round(wait));
    }
  }
}
