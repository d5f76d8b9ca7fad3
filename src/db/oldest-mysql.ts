export const OLDEST_MYSQL = '8.0.19';

export function isTooOld(version: string): boolean {
  return version.localeCompare(OLDEST_MYSQL, 'en', { numeric: true }) < 0;
}
