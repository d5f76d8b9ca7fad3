import { PackageURL } from 'packageurl-js';

export function purlOf(id: string, version: string | null): string {
  return new PackageURL('nuget', undefined, id, version).toString();
}
