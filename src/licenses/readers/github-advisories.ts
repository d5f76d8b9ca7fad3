import { z } from 'zod';
import { isGhsa } from '../advisories/locator.js';
import type { Claim, GithubAdvisory, Outcome, Report } from '../lookup.js';
import type { FetchAnswer } from './fetcher.js';
import { callGithubApi, refusalOf, type GithubAccess } from './github.js';
import { jsonIn } from './http-reports.js';

const advisory = z.object({
  ghsa_id: z.string().refine(isGhsa),
  cve_id: z.string().nullish(),
  summary: z.string(),
  identifiers: z.array(z.object({ value: z.string() })).nullish(),
  withdrawn_at: z.string().nullish(),
  vulnerabilities: z
    .array(z.object({ package: z.object({ ecosystem: z.string(), name: z.string().nullish() }).nullish() }))
    .nullish(),
});
/** A GHSA id is answered with one, and a CVE with a list. */
const document = z.union([z.array(advisory), advisory.transform((one) => [one])]);

/** One call to the API of global security advisories. */
export function readGithubAdvisories(access: GithubAccess, claim: Claim, signal: AbortSignal): Promise<Report> {
  return callGithubApi(access, { path: claim.locator, validators: claim.validators, outcomeOf }, signal);
}

function outcomeOf(answer: FetchAnswer): Outcome {
  if (answer.status === 304) return { type: 'unchanged' };
  if (answer.status === 404) return { type: 'advisories', advisories: [] };
  if (answer.status !== 200) return refusalOf(answer);
  const { data } = document.safeParse(jsonIn(answer.body));
  if (!data) return { type: 'failed', reason: "the answer is not GitHub's advisory document" };
  return { type: 'advisories', advisories: data.map(toAdvisory) };
}

function toAdvisory(given: z.infer<typeof advisory>): GithubAdvisory {
  const { ghsa_id: id, summary } = given;
  const names = [given.cve_id ?? id, ...(given.identifiers ?? []).map(({ value }) => value)];
  const packageIds = (given.vulnerabilities ?? []).flatMap(({ package: named }) =>
    named?.name && named.ecosystem.toLowerCase() === 'nuget' ? named.name : [],
  );
  return {
    id,
    summary,
    aliases: [...new Set(names)].filter((name) => name !== id),
    packageIds: [...new Set(packageIds)],
    withdrawn: Boolean(given.withdrawn_at),
  };
}
