import { hash } from 'node:crypto';
import type { SampleEvent } from './event.js';

const TOPICS = [
  'Caching',
  'Charts',
  'Csv',
  'Identity',
  'Imaging',
  'Mail',
  'Mapping',
  'Messaging',
  'Pdf',
  'Storage',
  'Web',
];
const FRAMEWORKS = ['net8.0', '.NETStandard2.0', 'net10.0', '.NETFramework4.7.2'];
const EXPRESSIONS = ['MIT', 'Apache-2.0', 'MIT', 'BSD-2-Clause', 'MIT', 'MPL-2.0', 'Apache-2.0 OR MIT', 'GPL-3.0-only'];
const FIRST_COMMIT = Date.UTC(2024, 0, 1);
const LEAVES_PER_PACKAGE = 25;
const RESTATED_SHARE = 0.33;

const CUSTOM_TERMS = 'Copyright Sample Works. You may run this package only while you hold a paid subscription.';

export interface GeneratedShape {
  leaves: number;
  /** By default as on nuget.org: 550 items in older pages, and 2,750 in newer ones. */
  pageSize?: number;
  /** A time in milliseconds. The leaves follow it a second apart. */
  firstCommit?: number;
}

/**
 * A catalog of any size that is the same every time. A few packages own most versions, and a third of the leaves
 * restate an earlier version. It names no outside host, so no lookup ever leaves the machine.
 */
export function generateEvents({ leaves, pageSize, firstCommit = FIRST_COMMIT }: GeneratedShape): SampleEvent[] {
  const packages = Math.ceil(leaves / LEAVES_PER_PACKAGE);
  const releases = new Uint32Array(packages);
  const events: SampleEvent[] = [];
  const firstLargeLeaf = Math.ceil(leaves / 2 / 550) * 550;
  for (let n = 0; n < leaves; n++) {
    const [restate = 0, pick = 0, fate = 0] = dice(`leaf ${n}`);
    const stamp = `${new Date(firstCommit + n * 1000).toISOString().slice(0, 20)}${n % 9973}Z`;
    const largePages = Math.floor(Math.max(0, n - firstLargeLeaf) / 2750);
    const page = pageSize ? Math.floor(n / pageSize) : Math.floor(Math.min(n, firstLargeLeaf) / 550) + largePages;
    const earlier = restate < RESTATED_SHARE ? events[Math.floor(pick * n)] : undefined;
    if (earlier) {
      events.push(restated(earlier, stamp, page, fate));
      continue;
    }
    const owner = Math.floor(pick ** 2 * packages);
    const release = (releases[owner] = (releases[owner] ?? 0) + 1);
    const version = `${1 + Math.floor(release / 60)}.${Math.floor(release / 6) % 10}.${release % 6}${fate < 0.25 ? `-rc.${release}` : ''}`;
    const fields = (): Record<string, unknown> => firstFields(owner, release, packages, stamp);
    events.push({ id: packageName(owner), version, stamp, page, fields, licenseText: CUSTOM_TERMS });
  }
  return events;
}

/** Eight numbers from 0 up to 1 that depend only on the seed. */
function dice(seed: string): number[] {
  const bytes = hash('sha256', seed, 'buffer');
  return Array.from({ length: 8 }, (_, n) => bytes.readUInt32BE(n * 4) / 2 ** 32);
}

function packageName(number: number): string {
  return `Maker${(number * 613) % 1009}.${TOPICS[number % TOPICS.length]}.Part${number}`;
}

function restated(earlier: SampleEvent, stamp: string, page: number, fate: number): SampleEvent {
  const { fields } = earlier;
  const changed = (): Record<string, unknown> => ({
    ...(typeof fields === 'function' ? fields() : fields),
    listed: fate > 0.25,
    deprecation: fate > 0.95 ? { reasons: ['Legacy'] } : undefined,
  });
  return { ...earlier, stamp, page, deleted: fate < 0.01, fields: changed };
}

function firstFields(owner: number, release: number, packages: number, created: string): Record<string, unknown> {
  const [spread = 0, breadth = 0, form = 0, ...picks] = dice(`package ${owner}`);
  const name = packageName(owner);
  const dependencies = [
    ...new Set(picks.slice(0, Math.floor(spread * 9)).map((pick) => packageName(Math.floor(pick ** 4 * packages)))),
  ];
  const expression = EXPRESSIONS[owner % EXPRESSIONS.length] ?? '';
  return {
    authors: `Maker ${owner % 1009}`,
    created,
    description: `${name} is a made-up library, generated to give the crawler something to read. `.repeat(
      1 + (owner % 3),
    ),
    packageHash: hash('sha512', `${name} ${release}`, 'base64'),
    packageHashAlgorithm: 'SHA512',
    packageSize: 20_000 + release * 37,
    tags: ['sample', TOPICS[owner % TOPICS.length]],
    ...(form < 0.68 && { licenseExpression: expression }),
    ...(form >= 0.68 && form < 0.8 && { licenseFile: 'LICENSE.txt' }),
    dependencyGroups: FRAMEWORKS.slice(0, 1 + Math.floor(breadth * 3.5)).map((targetFramework) => ({
      '@type': 'PackageDependencyGroup',
      targetFramework,
      dependencies: dependencies.map((id, n) => ({
        '@type': 'PackageDependency',
        id,
        range: `[1.${n}.${release % 4}, )`,
      })),
    })),
    packageEntries: Array.from({ length: 8 + (owner % 20) }, (_, n) => ({
      '@type': 'PackageEntry',
      fullName: `lib/net8.0/${name}.${n}.dll`,
      name: `${name}.${n}.dll`,
      length: 40_000 + n,
      compressedLength: 17_000 + n,
    })),
  };
}
