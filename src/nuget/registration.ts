import { readIdentity, readVersion, type Identity } from './identity.js';
import { isObject, requireFields, requireList, requireText, textOf } from './json-fields.js';
import { parseVersion, type Version } from './version.js';

export interface RegistrationEntry {
  identity: Identity;
  leafUrl: string;
}

export interface RegistrationPage {
  url: string;
  lower: Version | null;
  upper: Version | null;
  /** Null when the page is not inlined, and `url` has to be fetched. */
  entries: RegistrationEntry[] | null;
}

export function parseRegistrationIndex(document: unknown): RegistrationPage[] {
  return requireList(requireFields(document, 'the registration index').items, '"items"').map((item) => {
    const page = requireFields(item, 'a registration page');
    return {
      url: requireText(page['@id'], "a registration page's @id"),
      lower: parseVersion(textOf(page.lower) ?? ''),
      upper: parseVersion(textOf(page.upper) ?? ''),
      entries: page.items === undefined ? null : parseRegistrationPage(page),
    };
  });
}

export function parseRegistrationPage(document: unknown): RegistrationEntry[] {
  return requireList(requireFields(document, 'the registration page').items, '"items"').map((item) => {
    const entry = requireFields(isObject(item) ? item.catalogEntry : null, 'a catalogEntry');
    return { identity: readIdentity(entry.id, entry.version), leafUrl: requireText(entry['@id'], 'a leaf URL') };
  });
}

/** The flat container's list: every version that can be downloaded, unlisted ones included. */
export function parseVersionList(document: unknown): Version[] {
  return requireList(requireFields(document, 'the version list').versions, '"versions"').map(readVersion);
}
