import { continueAsNew } from '@temporalio/workflow';
import type { Bounds } from '../nuget/stamp.js';
import { crawlBackfilledVersions } from './crawl-page.js';
import { trackProgress } from './progress.js';
import { fetching } from './steps.js';

const STEPS_PER_RUN = 100;

/** Compares every package with the flat container, once, and backfills what the catalog never mentioned. */
export async function sweepPackages({ since, done = 0 }: Bounds & { done?: number }): Promise<{ packages: number }> {
  const report = trackProgress({ phase: 'Comparing packages', done, total: null });
  for (let step = 0; step < STEPS_PER_RUN; step++) {
    const { packages, missing, more } = await fetching().sweepNextPackages({ since });
    if (missing > 0) await crawlBackfilledVersions();
    report({ done: (done += packages) });
    if (!more) return { packages: done };
  }
  return continueAsNew<typeof sweepPackages>({ since, done });
}
