import { isGhsa } from '../../licenses/advisories/locator.js';
import { InputError } from '../../support/errors.js';
import { quote } from '../../support/printable.js';
import { advisoryKeyOf } from './version-advisories.js';

const CVE = /(?<![0-9a-z])CVE-\d{4}-\d{4,19}(?![0-9a-z])/i;
/** Mail and documents turn a hyphen into these. */
const DASHES = /[\u2010-\u2015\u2212]/g;

/** What someone calls an advisory. */
export interface AdvisoryName {
  /** What the copy would have filed it under. Null for a bare CVE. */
  key: string | null;
  /** The GHSA id or the CVE to ask GitHub for. Null for a URL with neither. */
  githubId: string | null;
}

export function parseAdvisoryName(written: string): AdvisoryName {
  const text = written.trim();
  const plain = text.replace(DASHES, '-');
  const key = advisoryKeyOf(plain);
  if (isGhsa(key)) return { key, githubId: key };
  const cve = CVE.exec(plain)?.[0].toUpperCase() ?? null;
  if (cve === plain.toUpperCase()) return { key: null, githubId: cve };
  if (URL.canParse(text)) return { key: advisoryKeyOf(text), githubId: cve };
  throw new InputError(
    `${quote(text)} names no advisory. Give an id such as GHSA-5crp-9r3c-p9vr or CVE-2024-21907, or the advisory's URL.`,
  );
}
