import { z } from '@hono/zod-openapi';
import { FINDING_KINDS, type FindingKind } from '../../projects/check/findings.js';
import type { CheckReport } from '../../projects/check/report.js';
import { KIND, SEVERITY } from '../../projects/policy/schema.js';
import { REPORT_FORMAT_NAMES } from '../../projects/reports/formats.js';
import { quote } from '../../support/printable.js';
import type { SchemaOf } from '../answers.js';
import { HINT, versionFields } from '../package-schemas.js';
import { QUERY_DURATION, QUERY_FLAG } from '../requests.js';

const licenses = z
  .string()
  .transform((text) => [text])
  .optional();

const KINDS_TO_GIVE = `some of ${FINDING_KINDS.join(', ')}, separated by commas; or any, or none alone`;

function kindsIn(text: string, context: z.RefinementCtx): FindingKind[] {
  const names = text.split(',').map((name) => name.trim().toLowerCase());
  if (names.join() === 'none') return [];
  return names.flatMap((name) => {
    const kinds = FINDING_KINDS.filter((kind) => name === kind || name === 'any');
    if (kinds.length === 0) context.addIssue(`${quote(name)} is not a kind of finding. Give ${KINDS_TO_GIVE}`);
    return kinds;
  });
}

export const CHECK_QUERY = z.strictObject({
  format: z.enum(REPORT_FORMAT_NAMES).default('json'),
  name: z.string().min(1, 'must not be empty').max(1000).optional().describe('What the report calls the file'),
  allow: licenses.describe('Accepts only these SPDX ids, separated by commas'),
  deny: licenses.describe('Refuses these SPDX ids, separated by commas'),
  failOn: z.string().transform(kindsIn).optional().describe(`What fails: ${KINDS_TO_GIVE}`),
  minSeverity: SEVERITY.optional().describe('Advisories below this do not fail'),
  maxAge: QUERY_DURATION.optional().describe(
    'Fails unless the packages were known to match the source this recently, such as 24h',
  ),
  allowEmpty: QUERY_FLAG,
  noDev: QUERY_FLAG,
  encoding: z.string().optional().describe('The code page of a file that is not Unicode'),
});

const text = z.string().nullable();
const texts = z.array(z.string());
const terms = z.object({ reason: z.string(), until: text }).optional();
const anyFinding = {
  message: z.string(),
  excepted: terms.describe('Why it does not fail'),
  expired: terms.describe('The exception that covered it until it ran out'),
};

const FINDING = z
  .union([
    z.object({
      kind: z.literal('vulnerable'),
      ...anyFinding,
      ...versionFields.vulnerabilities.element.shape,
      unrated: z.literal(true).optional().describe('The source gives no known severity, so no threshold spares it'),
      advisory: text,
      fixedVersion: text,
    }),
    z.object({
      kind: z.literal('deprecated'),
      ...versionFields.deprecation.unwrap().shape,
      ...anyFinding,
    }),
    z.object({ kind: KIND.exclude(['vulnerable', 'deprecated', 'unchecked']), ...anyFinding }),
  ])
  .openapi('Finding');

const CHECKED_PACKAGE = z
  .object({
    id: z.string(),
    version: text,
    requestedVersion: text,
    found: z.boolean(),
    license: versionFields.license.nullable(),
    hint: HINT.unwrap().optional(),
    newerStableVersion: text,
    safeVersion: text,
    latestSafeVersion: text,
    findings: z.array(FINDING),
    files: texts,
    scope: z.enum(['excluded']).nullable(),
    direct: z.boolean().nullable(),
    paths: z.array(texts),
    development: z.boolean(),
    private: z.boolean(),
  })
  .openapi('CheckedPackage');

const notes = z.array(z.object({ file: z.string(), entry: z.string(), reason: z.string() }));
const onlyForProjects = z.array(z.unknown()).max(0).describe('Always empty, as only a project has them');

export const CHECK_REPORT = z
  .object({
    passed: z.boolean(),
    failOn: z.array(KIND),
    minSeverity: SEVERITY,
    failedOn: z.array(z.enum([...FINDING_KINDS, 'empty', 'nothing-found', 'age'])),
    warnings: texts,
    asOf: text,
    packages: z.array(CHECKED_PACKAGE),
    files: z.array(z.object({ file: z.string(), format: z.string(), packages: z.int() })),
    unchecked: notes,
    skipped: notes,
    emptyFiles: texts,
    leftOut: z.int(),
    fixes: onlyForProjects,
    unfixed: onlyForProjects,
  })
  .openapi('CheckReport') satisfies SchemaOf<Omit<CheckReport, 'fixes' | 'unfixed'>>;
