import { readFileSync } from 'node:fs';

/** This file sits one level below the package's root, both as source and when built. */
export const PACKAGE_ROOT = new URL('../', import.meta.url);

const manifest = JSON.parse(readFileSync(new URL('package.json', PACKAGE_ROOT), 'utf8')) as { version: string };

export const PRODUCT_VERSION = manifest.version;
export const USER_AGENT = `nuget-crawler/${PRODUCT_VERSION} (${process.platform}; Node.js ${process.versions.node})`;
