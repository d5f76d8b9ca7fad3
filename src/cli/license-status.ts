import type { Status } from '../store/status.js';
import { formatNumber, type Cell } from './output.js';

/** The rows about licenses in the table that `status` prints. */
export function describeLicenseStatus({ licenses }: Status): Cell[][] {
  return [
    [
      'Licenses',
      Object.entries(licenses)
        .map(([status, n]) => `${formatNumber(n)} ${status}`)
        .join(', '),
    ],
  ];
}
