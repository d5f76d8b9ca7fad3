import type { PackageDetails } from '../nuget/leaf.js';
import { normalizeExpression } from './expression.js';
import { meaningOfUrl } from './known-urls.js';
import { PENDING_LICENSE, type LicenseLabel, type LicenseOrigin } from './label.js';

type LicenseFields = Pick<PackageDetails, 'licenseExpression' | 'licenseFile' | 'licenseUrl'>;

/** Somewhere that has to be read before a license is known. */
export interface SourceRef {
  kind: 'embedded-file' | 'nuspec' | 'url';
  locator: string;
}

export interface Declaration {
  label: LicenseLabel;
  source: SourceRef | null;
}

/** The expression, file name or URL as written. A placeholder URL declares nothing. */
export function declaredLicense({ licenseExpression, licenseFile, licenseUrl }: LicenseFields): string | null {
  return (
    licenseExpression ??
    licenseFile ??
    (licenseUrl && meaningOfUrl(licenseUrl).kind !== 'placeholder' ? licenseUrl : null)
  );
}

/** Settles what needs no network, and otherwise names what to read. `path` is the version's, in the flat container. */
export function readDeclaration(details: PackageDetails, path: string): Declaration {
  const { licenseExpression, licenseFile, licenseUrl } = details;
  if (licenseExpression) return settled(normalizeExpression(licenseExpression), 'expression');
  if (licenseFile) return pending({ kind: 'embedded-file', locator: path });
  const meaning = meaningOfUrl(licenseUrl ?? '');
  if (!licenseUrl || meaning.kind === 'placeholder') return pending({ kind: 'nuspec', locator: path });
  if (meaning.kind === 'unknown') return pending({ kind: 'url', locator: licenseUrl });
  return settled(meaning.kind === 'license' ? meaning.expression : null, 'known-url');
}

function settled(expression: string | null, source: LicenseOrigin): Declaration {
  return { label: { status: expression ? 'identified' : 'custom', expression, source, inferred: false }, source: null };
}

function pending(source: SourceRef): Declaration {
  return { label: PENDING_LICENSE, source };
}
