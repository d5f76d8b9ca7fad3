import { backfillActivities, type BackfillActivities } from './backfill.js';
import type { Dependencies } from './dependencies.js';
import { leafActivities, type LeafActivities } from './leaves.js';
import { licenseActivities, type LicenseActivities } from './licenses.js';
import { pageActivities, type PageActivities } from './pages.js';
import { resyncActivities, type ResyncActivities } from './resync.js';

export type CatalogActivities = PageActivities &
  LeafActivities &
  LicenseActivities &
  BackfillActivities &
  ResyncActivities;

export function catalogActivities(deps: Dependencies): CatalogActivities {
  return {
    ...pageActivities(deps),
    ...leafActivities(deps),
    ...licenseActivities(deps),
    ...backfillActivities(deps),
    ...resyncActivities(deps),
  };
}
