/** An advisory is a `github` source, so that it shares that API's turns and quota. No repository's name starts so. */
export const ADVISORY_PATH = '/advisories';

const BY_GHSA = `${ADVISORY_PATH}/`;
const BY_CVE = `${ADVISORY_PATH}?cve_id=`;

export function isGhsa(id: string | null): id is string {
  return /^GHSA(?:-[0-9a-z]{4}){3}$/.test(id ?? '');
}

export function isCve(id: string): boolean {
  return id.startsWith('CVE-');
}

/** The path in GitHub's API that answers for a GHSA id or a CVE. */
export function advisoryLocator(id: string): string {
  return (isCve(id) ? BY_CVE : BY_GHSA) + id;
}

export function isAdvisorySource({ kind, locator }: { kind: string; locator: string }): boolean {
  return kind === 'github' && locator.startsWith(ADVISORY_PATH);
}

/** The GHSA id or the CVE that an advisory's source asks for. */
export function advisoryAskedBy(locator: string): string {
  return locator.replace(BY_GHSA, '').replace(BY_CVE, '');
}
