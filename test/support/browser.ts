import { chromium } from 'playwright-core';
import which from 'which';

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome'];
const NO_BACKGROUND_TRAFFIC = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** Headless, and unable to resolve any name. */
export function launchBrowser() {
  const executablePath =
    process.env.CHROMIUM ?? PROGRAMS.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!executablePath) throw new Error(`Install one of ${PROGRAMS.join(', ')}, or set CHROMIUM to a browser's path.`);
  return chromium.launch({ executablePath, args: ['--disable-gpu', ...NO_BACKGROUND_TRAFFIC] });
}
