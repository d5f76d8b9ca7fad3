import { takeFollowups } from '../store/followups.js';
import { prioritizeSources } from '../store/licenses/version-licenses.js';
import type { Dependencies } from './dependencies.js';

export interface LicenseActivities {
  /** Counts a page's versions towards the priority of the sources they wait for. */
  handOverSources(scope: { page: number | null }): Promise<{ taken: number; more: boolean }>;
}

export function licenseActivities({ db }: Dependencies): LicenseActivities {
  return {
    handOverSources: ({ page }) =>
      takeFollowups(db, { task: 'license', page }, (ids) => db.transaction((tx) => prioritizeSources(tx, ids))),
  };
}
