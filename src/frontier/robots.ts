import { createRequire } from 'node:module';
import { DAY } from './schedule.js';

/** RFC 9309: the rules are kept for a day, and at least 500 KiB of them are read. */
export const ROBOTS_LIFETIME_MS = DAY;
export const LONGEST_ROBOTS = 512 * 1024;
const AGENT = 'nuget-crawler';

interface Robots {
  isDisallowed(url: string, agent: string): boolean | undefined;
  getCrawlDelay(agent: string): number | undefined;
}

export function robotsUrl(url: string): string {
  return `${new URL(url).origin}/robots.txt`;
}

export function isAllowed(url: string, rules: string): boolean {
  return rules === '' || !parse(url, rules).isDisallowed(url, AGENT);
}

export function crawlDelayMs(url: string, rules: string): number {
  const seconds = rules === '' ? 0 : (parse(url, rules).getCrawlDelay(AGENT) ?? 0);
  return Math.round(Math.min(Math.max(0, seconds * 1000), DAY));
}

function parse(url: string, rules: string): Robots {
  // Loaded on first use, since most workers never read a page.
  const parser = createRequire(import.meta.url)('robots-parser') as (url: string, rules: string) => Robots;
  return parser(robotsUrl(url), rules);
}
