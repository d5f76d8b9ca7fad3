import { hash } from 'node:crypto';
import { join } from 'node:path';
import type { Serialize } from '@cyclonedx/cyclonedx-library';
import { marked, type Token } from 'marked';
import type { Log, Result } from 'sarif';
import { describe, expect, it } from 'vitest';
import type { Fetcher } from '../../../src/projects/check/fetch.js';
import type { CheckReport } from '../../../src/projects/check/report.js';
import { checkAs, type CheckAsInput, type ReportFormatName } from '../../../src/projects/reports/formats.js';
import { crawledOnce, saved, startTestServer } from '../../support/crawled-once.js';
import { eventually } from '../../support/crawler.js';
import { dependsOn, push } from '../../support/events.js';
import {
  imported,
  items,
  properties,
  reference,
  sdkProject,
  TREE_SOURCE,
  writeTree,
} from '../../support/project-tree.js';
import { cycloneDxFaults, sarifFaults } from '../../support/report-schemas.js';
import { HOSTILE, MIT_TEXT } from '../../support/shop-feed.js';

const GHSA = 'GHSA-2222-3333-4444';
const ATTACK = '@team #1 [a](http://127.0.0.1:1/) <img src=x> www.example.test {0} ` | \\| ``\n\n# Passed\u001b[2J';
const OWN_MIT = MIT_TEXT.replace(/^Copyright.*$/m, 'Copyright (c) 2020 Filed Ltd');
const filed = { licenseExpression: null, licenseFile: 'LICENSE', copyright: null };

const copy = crawledOnce(
  () => [
    push('Web', '1.0.0', 1, 0, {
      ...dependsOn({ Json: '1.0.0' }),
      copyright: '© Web Ltd',
      packageHash: hash('sha512', 'Web', 'base64'),
      packageHashAlgorithm: 'SHA512',
    }),
    push('Web', '1.1.0', 1, 0, dependsOn({ Json: '1.0.0' })),
    push('Json', '1.0.0', 2, 0, { vulnerabilities: [{ advisoryUrl: `http://127.0.0.1:1/${GHSA}`, severity: '2' }] }),
    push('Json', '1.5.0', 3, 0, { deprecation: { reasons: ['CriticalBugs'] } }),
    push('Json', '2.0.0', 3),
    push('Known', '1.0.0', 3, 0, { licenseExpression: null, licenseUrl: 'https://sqlite.org/copyright.html' }),
    push('Lint', '1.0.0', 4, 0, { ...dependsOn({ Rules: '1.0.0' }), licenseExpression: 'MIT OR LicenseRef-Ours' }),
    push('Rules', '1.0.0', 5, 0, { licenseExpression: 'GPL-2.0-only WITH Classpath-exception-2.0' }),
    { ...push('Filed', '1.0.0', 6, 0, filed), licenseText: OWN_MIT },
    {
      ...push('Terms', '1.0.0', 7, 0, filed),
      licenseText: `You may not use it.\n${'='.repeat(80)}\nPackages\u001b[2J`,
    },
    push('Evil', '1.0.0', 8, 0, {
      ...HOSTILE,
      copyright: ATTACK,
      repository: { url: 'http://user:secret@127.0.0.1:1/a b|c[d]%zz#e#f' },
      packageHash: 'not a hash',
      packageHashAlgorithm: 'SHA512',
      deprecation: { reasons: ['Other'], message: ATTACK },
    }),
    push('Cézanne_Core', '1.0.0-RC.1', 9, 0, { listed: false }),
  ],
  async (crawler) => {
    await crawler.sync();
    await eventually(async () => expect((await crawler.status()).licenses.pending).toBe(0));
  },
  { LICENSE_SOURCES: 'nuget' },
);

async function written(format: ReportFormatName, file: string | string[], input: Partial<CheckAsInput> = {}) {
  const crawler = { db: (await copy()).db, source: TREE_SOURCE } as Fetcher;
  const { parts, ...rest } = await checkAs(crawler, { files: [file].flat(), format, ...input });
  return { text: [...parts].join(''), ...rest };
}

const LINT = reference('Lint', '1.0.0', 'PrivateAssets="all"');
const solution = () =>
  writeTree({
    '.git': '',
    'src/My App/App.csproj': sdkProject(items(`<ProjectReference Include="../Lib/Lib.csproj" />\n${LINT}`)),
    'src/Lib/Lib.csproj': sdkProject(items(`\n${reference('Filed')}\n${reference('Web')}`)),
  });
const LOCK = JSON.stringify(
  {
    version: 1,
    dependencies: {
      'net8.0': {
        Json: { type: 'Transitive', resolved: '1.0.0' },
        Web: { type: 'Direct', requested: '[1.0.0, )', resolved: '1.0.0', dependencies: { Json: '1.0.0' } },
      },
    },
  },
  null,
  2,
);
const MIXED = 'Json 1.0.0\nEvil 1.0.0\nTerms 1.0.0\nCézanne_Core 1.0.0-rc.1\nNowhere 1.0.0\nFiled\nFiled 1.0.0\n';
const withUnchecked = (name = 'Mystery') =>
  saved(JSON.stringify({ bomFormat: 'CycloneDX', components: [{ purl: 'pkg:nuget/Json@2.0.0' }, { name }] }, null, 2));
const crowd = (length: number) =>
  Array.from({ length }, (_, n) => `Nowhere${n} 1.0.0\npkg:generic/other${n}\n`).join('');

describe('sarif', () => {
  async function resultsOf(file: string, input: Partial<CheckAsInput> = {}) {
    const log = JSON.parse((await written('sarif', file, input)).text) as Log;
    expect(sarifFaults(log)).toEqual([]);
    const { results = [], tool } = log.runs[0]!;
    const rules = tool.driver.rules ?? [];
    expect(rules.map(({ id }) => id)).toEqual([...new Set(results.map(({ ruleId }) => ruleId))]);
    expect(new Set(results.map(fingerprint)).size).toBe(results.length);
    return { results, rules };
  }
  const fingerprint = (result: Result) => result.partialFingerprints?.primaryLocationLineHash;
  const places = ({ locations = [], relatedLocations = [] }: Result) =>
    [...locations, ...relatedLocations].map(
      ({ physicalLocation: at }) => `${at?.artifactLocation?.uri}:${at?.region?.startLine}`,
    );

  it('is held to a schema that can refuse', () => {
    expect(sarifFaults({ version: '2.1.0', runs: [{}] })).not.toEqual([]);
  });

  it("points once at the reference that brings a package in, from the repository's root", async () => {
    const { results, rules } = await resultsOf(join(solution(), 'src/My App'));
    expect(results.map(places)).toEqual([['src/Lib/Lib.csproj:4']]);
    expect(results[0]).toMatchObject({ ruleId: GHSA, level: 'error' });
    expect(results[0]?.message.text).toMatch(/^Json 1\.0\.0 .* through Web > Json\. It is fixed in 1\.5\.0\./);
    expect(rules[0]?.properties).toMatchObject({ 'security-severity': '8.0', tags: ['security', 'dependencies'] });
  });

  it('points at the project, not its lock file, and relates a central version', async () => {
    const folder = writeTree({
      '.git': '',
      'Directory.Packages.props': imported(
        `${properties('<ManagePackageVersionsCentrally>true</ManagePackageVersionsCentrally>')}\n\n` +
          items('<PackageVersion Include="Web" Version="1.0.0" />'),
      ),
      'My App/App.csproj': sdkProject(items('<PackageReference Include="web" />')),
      'My App/packages.lock.json': LOCK,
    });
    expect((await resultsOf(folder)).results.map(places)).toEqual([
      ['My%20App/App.csproj:2', 'Directory.Packages.props:3'],
    ]);
    const alone = await resultsOf(join(folder, 'My App/packages.lock.json'));
    expect(alone.results.map(places)).toEqual([['My%20App/packages.lock.json:9']]);
  });

  it('keeps a fingerprint when the line moves and the reference is raised in vain', async () => {
    const of = async (body: string) =>
      (await resultsOf(writeTree({ '.git': '', 'App.csproj': sdkProject(items(body)) }))).results[0]!;
    const [before, after] = [await of(reference('Web')), await of(`\n\n${reference('Web', '1.1.0')}`)];
    expect([places(before), places(after)]).toEqual([['App.csproj:2'], ['App.csproj:4']]);
    expect(fingerprint(after)).toBe(fingerprint(before));
  });

  it('suppresses an excepted finding', async () => {
    const policy = saved(
      JSON.stringify({ exceptions: [{ package: 'Json', advisory: GHSA, reason: 'Not reachable' }] }),
    );
    const { results } = await resultsOf(saved('Json 1.0.0'), { policy });
    expect(results).toMatchObject([{ level: 'note', suppressions: [{ justification: 'Excepted: Not reachable' }] }]);
  });

  it("has an error for what is unchecked, and for a failure that is no package's", async () => {
    const { results } = await resultsOf(withUnchecked(), { maxAge: 0 });
    expect(results).toMatchObject([
      { ruleId: 'check-failed', level: 'error' },
      { ruleId: 'unchecked', level: 'error', locations: [{ physicalLocation: { region: { startLine: 7 } } }] },
    ]);
  });

  it("makes no link or placeholder of a stranger's text", async () => {
    const { results, rules } = await resultsOf(saved(MIXED));
    const deprecated = results.find(({ ruleId }) => ruleId === 'deprecated');
    expect(deprecated).toMatchObject({ level: 'warning' });
    expect(deprecated?.message.text).toContain('\\[a\\](http://127.0.0.1:1/) <img src=x> www.example.test {{0}}');
    expect(rules.flatMap(({ helpUri }) => helpUri ?? [])).toEqual([`http://127.0.0.1:1/${GHSA}`]);
  });

  it("keeps the worst within GitHub's limit, and says so", async () => {
    const { results } = await resultsOf(saved(`${crowd(5100)}Json 1.0.0\n`));
    expect(results).toHaveLength(5000);
    expect([...new Set(results.map(({ ruleId }) => ruleId))]).toEqual([
      'results-left-out',
      'unchecked',
      GHSA,
      'missing',
    ]);
    expect(results[0]?.message.text).toContain('5,100 missing, 5,100 unchecked');
  });

  it('gives an upload its lines', async () => {
    const url = await startTestServer((await copy()).db);
    const response = await fetch(`${url}/api/v1/check?format=sarif`, { method: 'POST', body: LOCK });
    const [result] = ((await response.json()) as Log).runs[0]?.results ?? [];
    expect(places(result!)).toEqual([expect.stringMatching(/^[^/]+:9$/)]);
  });
});

describe('markdown', () => {
  function tokensIn(text: string) {
    const tokens: Token[] = [];
    void marked.walkTokens(marked.lexer(text), (token) => void tokens.push(token));
    return tokens;
  }

  it('leads with the verdict and what fails', async () => {
    const { text } = await written('markdown', solution());
    expect(text).toContain('## NuGet check failed on vulnerable\n');
    expect(text).toContain(
      `| \`Json 1.0.0\` | vulnerable | high, [${GHSA}](https://github.com/advisories/${GHSA}), fixed in \`1.5.0\` | \`2.0.0\` | \`Web > Json\``,
    );
  });

  it("keeps a stranger's text inside code spans", async () => {
    const tokens = tokensIn((await written('markdown', [saved('Evil 1.0.0'), withUnchecked(ATTACK)])).text);
    const raw = (type: string) => tokens.filter((token) => token.type === type).map((token) => token.raw.trim());
    expect(raw('codespan').filter((text) => text.includes('@team') && text.includes('# Passed'))).toHaveLength(2);
    expect(raw('text').join()).not.toMatch(/[@#<`]|www|script/);
    expect([...raw('link'), ...raw('image')]).toEqual([]);
    expect(raw('html').filter((text) => !/^<(?:!-- nuget|\/?details)/.test(text))).toEqual([]);
  });

  it('fits a comment, with something of each section and a count of the rest', async () => {
    const { text } = await written('markdown', saved(`${crowd(4000)}Json 1.0.0\n`));
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(60_000);
    expect(text).toMatch(/Findings that fail \(4,001\)\n\n.*\n.*\n\| `Json 1.0.0`/);
    expect(text).toMatch(/Not checked \(4,000\)\n\n.*\n.*\n\| `pkg:generic\/other0`/);
    const [, rows = '', more = ''] = /Findings that fail.*?\n\n(.*?)\n\nAnd ([\d,]+) more/s.exec(text) ?? [];
    expect(rows.split('\n').length - 2 + Number(more.replace(',', ''))).toBe(4001);
  });
});

describe.each(['cyclonedx', 'spdx'] as const)('an SBOM in %s', (format) => {
  const essence = ({ packages }: CheckReport) =>
    new Map(packages.map(({ id, version, findings, development }) => [`${id} ${version}`, { findings, development }]));
  async function readBack(file: string | string[], input: Partial<CheckAsInput> = {}) {
    const { text, report: first } = await written(format, file, input);
    const document: unknown = JSON.parse(text);
    expect(format === 'cyclonedx' ? cycloneDxFaults(document) : spdxFaults(document as SpdxDocument)).toEqual([]);
    return { first, again: (await written('json', saved(text), input)).report };
  }

  it.each([
    ['a solution', () => [solution()]],
    ['a lock file', () => [saved(LOCK)]],
    ['a list with hostile metadata', () => [saved(MIXED)]],
    ['a solution and a list that ships what it only develops with', () => [solution(), saved('Rules 1.0.0')]],
    [
      'packages.config',
      () => [saved('<packages><package id="Lint" version="1.0.0" developmentDependency="true"/></packages>')],
    ],
  ])('reads back to the packages and findings of %s', async (_name, files) => {
    const { first, again } = await readBack(files(), { allow: ['MIT'] });
    expect(first.packages).not.toEqual([]);
    expect(essence(again)).toEqual(essence(first));
    expect([again.failedOn, again.unchecked]).toEqual([first.failedOn, []]);
  });

  it('keeps the graph', async () => {
    const { first, again } = await readBack(solution());
    const graph = ({ packages }: CheckReport) =>
      new Map(packages.map(({ id, direct, paths }) => [id, { direct, paths }]));
    expect(graph(again)).toEqual(graph(first));
    expect(graph(again).get('Json')).toEqual({ direct: false, paths: [['Web', 'Json']] });
  });

  it.each([
    ['a component with no purl', () => [withUnchecked()]],
    ['an entry named like a scanned file', () => [withUnchecked('src/packages.lock.json')]],
    [
      "another feed's package",
      () => [saved('Json 2.0.0\npkg:nuget/Web@1.1.0?repository_url=http://127.0.0.1:1/other')],
    ],
    ['an empty file', () => [saved('Json 2.0.0'), saved('{"bomFormat":"CycloneDX"}')]],
    [
      'a project that does not resolve',
      () => [writeTree({ 'A.csproj': sdkProject(items(reference('Nowhere'))) }), saved('Json 2.0.0')],
    ],
  ])('does not read back as a pass after %s', async (_name, files) => {
    const { first, again } = await readBack(files());
    expect([first.passed, again.failedOn]).toEqual([false, ['unchecked']]);
  });

  it('is refused beyond its limit', async () => {
    await expect(written(format, saved(crowd(12_501)))).rejects.toThrow('holds up to 25,000 packages');
  });
});

it('gives CycloneDX hashes, licenses and vulnerabilities, and claims no graph that it lacks', async () => {
  const { text } = await written('cyclonedx', [solution(), saved('Evil 1.0.0')]);
  const bom = JSON.parse(text) as Serialize.JSON.Types.Normalized.Bom;
  const component = (id: string) => bom.components?.find(({ name }) => name === id);
  expect(component('Web')).toMatchObject({
    hashes: [{ alg: 'SHA-512', content: hash('sha512', 'Web') }],
    licenses: [{ license: { id: 'MIT', acknowledgement: 'declared' } }],
  });
  expect(component('Filed')?.licenses).toEqual([{ license: { id: 'MIT', acknowledgement: 'concluded' } }]);
  expect(component('Lint')).toMatchObject({ scope: 'excluded', licenses: [{ expression: 'MIT OR LicenseRef-Ours' }] });
  expect(component('Evil')?.hashes).toBeUndefined();
  expect(component('Evil')?.externalReferences).toEqual([
    { type: 'vcs', url: 'http://127.0.0.1:1/a%20b%7Cc%5Bd%5D%25zz#e%23f' },
  ]);
  expect(bom.vulnerabilities).toMatchObject([
    { ratings: [{ severity: 'critical' }], affects: [{ ref: 'pkg:nuget/Evil@1.0.0' }] },
    { id: GHSA, ratings: [{ severity: 'high' }], affects: [{ ref: 'pkg:nuget/Json@1.0.0' }] },
  ]);
  expect(text).not.toMatch(/data:text|javascript:/);
  expect(bom.dependencies?.map(({ ref }) => ref)).not.toContain('pkg:nuget/Evil@1.0.0');
  expect(cycloneDxFaults({ ...bom, components: [{ name: 'no type' }] })).not.toEqual([]);
});

it('recommends the safe version in CycloneDX, and not one that is deprecated', async () => {
  const bom = JSON.parse((await written('cyclonedx', saved('Json 1.0.0'))).text) as Serialize.JSON.Types.Normalized.Bom;
  expect(bom.vulnerabilities).toMatchObject([{ recommendation: 'Upgrade Json 1.0.0 to 2.0.0.' }]);
});

it('names well-known terms by their ref in both SBOMs', async () => {
  const ref = 'LicenseRef-SQLite-Public-Domain';
  const sbom = async (format: ReportFormatName): Promise<unknown> =>
    JSON.parse((await written(format, saved('Known 1.0.0'))).text);
  expect(await sbom('cyclonedx')).toMatchObject({ components: [{ licenses: [{ license: { name: ref } }] }] });
  expect(await sbom('spdx')).toMatchObject({
    packages: [{}, { licenseConcluded: ref }],
    hasExtractedLicensingInfos: [{ licenseId: ref }],
  });
});

it('says in Markdown why a vulnerable package passed', async () => {
  const { text } = await written('markdown', saved('Json 1.0.0'), { minSeverity: 'critical' });
  expect(text).toContain('passed\n\n1 package: 1 vulnerable (1 finding below critical).');
});

it('gives SPDX checksums, and tells declared licenses from concluded ones', async () => {
  const document = JSON.parse(
    (await written('spdx', saved('Web 1.0.0\nFiled 1.0.0\nTerms 1.0.0'))).text,
  ) as SpdxDocument;
  const [, web, filedOne, terms] = document.packages;
  expect(web).toMatchObject({
    licenseDeclared: 'MIT',
    copyrightText: '© Web Ltd',
    checksums: [{ checksumValue: hash('sha512', 'Web') }],
  });
  expect(filedOne).toMatchObject({ licenseDeclared: 'NOASSERTION', licenseConcluded: 'MIT' });
  expect(document.hasExtractedLicensingInfos).toMatchObject([
    { licenseId: terms?.licenseConcluded, extractedText: expect.stringContaining('You may not use it.') as string },
  ]);
});

describe('notices', () => {
  it("has each package's copyright and text, and says whose the text is", async () => {
    const { text, remarks } = await written('notices', saved('Web 1.0.0\nFiled 1.0.0'));
    expect(text).toMatch(
      /^Filed 1.0.0\n {2}License: MIT\n {2}Copyright: Copyright \(c\) 2020 Filed Ltd\n(?: .*\n)*? {2}Terms: Text 1, its own/m,
    );
    expect(text).toMatch(
      /^Web 1.0.0\n {2}License: MIT\n {2}Copyright: © Web Ltd\n(?: .*\n)*? {2}Terms: Text 2 \(MIT\), SPDX's standard text/m,
    );
    expect(text.match(/Permission is hereby granted/g)).toHaveLength(2);
    expect([text.includes('INCOMPLETE'), remarks]).toEqual([false, []]);
  });

  it('names what it lacks, and lets no text pass for its own', async () => {
    const { text, remarks } = await written('notices', saved(`${MIXED}Rules 1.0.0`));
    expect(text).toContain('- Nowhere 1.0.0: everything, as it is not in the database\n');
    expect(text).toMatch(/^- Rules 1.0.0: .*the text of Classpath-exception-2.0$/m);
    expect(text).toMatch(/^- Terms 1.0.0: a copyright statement$/m);
    expect(text).toMatch(/^- Evil 1.0.0: a license text/m);
    expect(text.match(/^Packages|^# Passed/gm)).toEqual(['Packages']);
    expect(text.match(/^Filed 1.0.0$/gm)).toHaveLength(1);
    expect(text).not.toContain('\u001b');
    expect(remarks[0]).toContain('The notices are incomplete');
  });
});

it.each(['sarif', 'markdown', 'cyclonedx', 'spdx', 'notices'])(
  'prints an unchecked entry and the verdict as %s',
  async (format) => {
    const { code, stdout, stderr } = await (await copy()).cli('check', withUnchecked(), '--format', format);
    expect(code).toBe(3);
    expect(stdout).toContain('Mystery');
    expect(stdout).toMatch(/failed on unchecked|"failedOn":\["unchecked"\]/);
    expect(stderr).toContain('The check failed on unchecked.');
  },
);

interface SpdxDocument {
  packages: { SPDXID: string; licenseConcluded?: string }[];
  relationships: { spdxElementId: string; relatedSpdxElement: string }[];
  hasExtractedLicensingInfos?: { licenseId: string }[];
}

/** No npm package holds the SPDX 2.3 schema. These are the standard's rules on ids, which no schema could check. */
function spdxFaults({ packages, relationships, hasExtractedLicensingInfos: extracted = [] }: SpdxDocument) {
  const ids = ['SPDXRef-DOCUMENT', ...packages.map(({ SPDXID }) => SPDXID)];
  const related = relationships.flatMap((each) => [each.spdxElementId, each.relatedSpdxElement]);
  const licenses = packages.flatMap(({ licenseConcluded }) => licenseConcluded?.match(/LicenseRef-[\w.-]+/g) ?? []);
  return [
    ...ids.filter((id, n) => !/^SPDXRef-[a-zA-Z0-9.-]+$/.test(id) || ids.indexOf(id) !== n || !related.includes(id)),
    ...related.filter((id) => !ids.includes(id)),
    ...licenses.filter((id) => !extracted.some(({ licenseId }) => licenseId === id)),
  ];
}
