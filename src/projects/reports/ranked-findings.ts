import { SEVERITIES } from '../../nuget/leaf.js';
import { fails, type Finding } from '../check/findings.js';
import type { CheckedPackage, CheckReport } from '../check/report.js';

export interface PackageFinding {
  checked: CheckedPackage;
  finding: Finding;
  isFailing: boolean;
}

const RANKS_PER_GROUP = SEVERITIES.length + 1;

/**
 * The first `limit` findings: those that fail, the others, and then the excepted, each with the worst advisories first.
 * With `failing`, only those that fail, or only the rest.
 */
export function rankedFindings(
  report: CheckReport,
  limit: number,
  failing?: boolean,
): { top: PackageFinding[]; total: number } {
  // A report may have millions, so no rank keeps more than could be shown.
  const ranks = Array.from({ length: 3 * RANKS_PER_GROUP }, (): PackageFinding[] => []);
  let total = 0;
  for (const checked of report.packages) {
    for (const finding of checked.findings) {
      const isFailing = fails(finding, report);
      if (failing !== undefined && failing !== isFailing) continue;
      total++;
      const group = isFailing ? 0 : finding.excepted ? 2 : 1;
      const rank = ranks[group * RANKS_PER_GROUP + rankOf(finding)]!;
      if (rank.length < limit) rank.push({ checked, finding, isFailing });
    }
  }
  return { top: ranks.flat().slice(0, limit), total };
}

/** From 0, for the gravest. An unrated advisory may be critical. */
export function rankOf(finding: Finding): number {
  if (finding.kind !== 'vulnerable') return SEVERITIES.length;
  return finding.unrated ? 0 : SEVERITIES.length - 1 - SEVERITIES.indexOf(finding.severity);
}

export function nameOf({ id, version }: CheckedPackage): string {
  return version === null ? id : `${id} ${version}`;
}
