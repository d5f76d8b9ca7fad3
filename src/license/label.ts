export const LICENSE_STATUSES = ['identified', 'custom', 'pending', 'unreachable', 'none'] as const;

export type LicenseStatus = (typeof LICENSE_STATUSES)[number];
export type LicenseOrigin =
  'expression' | 'known-url' | 'embedded-file' | 'github' | 'git' | 'web' | 'llm' | 'override';

/** What we say about a version's license. */
export interface LicenseLabel {
  status: LicenseStatus;
  expression: string | null;
  source: LicenseOrigin | null;
  /** True when it was read from something that can change, such as a default branch. */
  inferred: boolean;
}

export const NO_LICENSE: LicenseLabel = { status: 'none', expression: null, source: null, inferred: false };
export const PENDING_LICENSE: LicenseLabel = { ...NO_LICENSE, status: 'pending' };
