import { setCurrentDetails, setHandler } from '@temporalio/workflow';
import { progressQuery, type Progress } from './messages.js';

/** Answers the `progress` query, and shows the same in the Temporal UI. Returns the function that updates both. */
export function trackProgress(progress: Progress): (change: Partial<Progress>) => void {
  setHandler(progressQuery, () => progress, { description: 'What this workflow is doing, and how far it is' });
  const update = (change: Partial<Progress>): void => {
    const { phase, done, total } = Object.assign(progress, change);
    setCurrentDetails(total === null ? phase : `${phase}: ${done} of ${total}`);
  };
  update({});
  return update;
}
