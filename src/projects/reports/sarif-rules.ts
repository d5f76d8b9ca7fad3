import { hash } from 'node:crypto';
import type { ReportingDescriptor } from 'sarif';
import { isGhsa } from '../../licenses/advisories/locator.js';
import type { AdvisoryFinding, FindingKind, Severity } from '../check/findings.js';
import { webUrl } from './web-url.js';

/** The catalog has no scores, so each is the middle of the band that GitHub shows under that name. */
const SCORES: Record<Severity, string> = { low: '2.0', moderate: '5.5', high: '8.0', critical: '9.5' };

export type PlainRule = Exclude<FindingKind, 'vulnerable'> | 'check-failed' | 'results-left-out';

/** A title, and what to do. */
const WORDING: Record<PlainRule, [string, string]> = {
  deprecated: [
    'Deprecated package',
    'Move to a version that is not deprecated, or to the package that its owners name.',
  ],
  unlisted: ['Unlisted package version', 'Its owners have hidden this version. Move to a listed one.'],
  deleted: ['Deleted package version', 'A restore without a cached copy will fail. Move to another version.'],
  license: ['License not accepted', 'Replace the package, allow its license, or add an exception to the policy.'],
  missing: [
    'Package not in the database',
    'Nothing is known of it. Check with --fetch, or make it private in the policy.',
  ],
  unchecked: [
    'Entry not checked',
    'It is, or may be, a NuGet package, and was not judged. Mend what the message names.',
  ],
  stale: ['Outdated package data', 'The source may have a newer advisory for this version. Check with --refresh.'],
  'check-failed': ['The check failed', 'No single package is the cause. The message says what is.'],
  'results-left-out': ['Results left out', 'Code scanning keeps only so many results. --format json has them all.'],
};

export function plainRule(id: PlainRule): ReportingDescriptor {
  return { ...described(id, ...WORDING[id]), properties: { tags: ['dependencies'], precision: 'very-high' } };
}

/** A rule for each advisory, since GitHub takes the severity from the rule. */
export function advisoryRule({ advisory, advisoryUrl, severity, unrated }: AdvisoryFinding): ReportingDescriptor {
  const id = isGhsa(advisory) ? advisory : `advisory-${hash('sha256', advisory ?? severity).slice(0, 12)}`;
  const title = isGhsa(advisory) ? `Vulnerable package (${advisory})` : 'Vulnerable package';
  return {
    ...described(id, title, 'Move to a version without this advisory, or add an exception to the policy.'),
    helpUri: webUrl(advisoryUrl),
    properties: {
      tags: ['security', 'dependencies'],
      precision: 'very-high',
      'security-severity': unrated ? undefined : SCORES[severity],
    },
  };
}

function described(id: string, title: string, advice: string): ReportingDescriptor {
  return {
    id,
    shortDescription: { text: title },
    fullDescription: { text: `${title}. ${advice}` },
    help: { text: advice },
  };
}
