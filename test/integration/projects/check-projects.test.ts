import { basename, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { crawledOnce } from '../../support/crawled-once.js';
import { setUpCrawler } from '../../support/crawler.js';
import { ADVISORY, dependsOn, push } from '../../support/events.js';
import { writeTree } from '../../support/project-tree.js';

const events = () => [
  push('Web', '1.0.0', 1, 0, dependsOn({ Json: '1.0.0' })),
  push('Json', '1.0.0', 2, 0, ADVISORY),
  push('Json', '2.0.0', 3),
  push('Lint', '1.0.0', 4, 0, dependsOn({ Rules: '1.0.0' })),
  push('Rules', '1.0.0', 5),
];
const copy = crawledOnce(events);

const project = (...items: string[]) => `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>
  <ItemGroup>${items.join('')}</ItemGroup>
</Project>`;
const uses = (id: string, version = '1.0', rest = '') =>
  `<PackageReference Include="${id}" Version="${version}" ${rest}/>`;
const LINT = uses('Lint', '1.0', 'PrivateAssets="all"');

const LOCK = JSON.stringify({
  version: 1,
  dependencies: {
    'net8.0': {
      Web: { type: 'Direct', requested: '[1.0.0, )', resolved: '1.0.0', dependencies: { Json: '1.0.0' } },
      Lint: { type: 'Direct', requested: '[1.0.0, )', resolved: '1.0.0' },
      Json: { type: 'Transitive', resolved: '2.0.0' },
    },
  },
});

async function check(...args: string[]) {
  const { code, stdout, stderr } = await (await copy()).cli('check', ...args, '--json');
  expect(stdout, stderr).not.toBe('');
  const report = JSON.parse(stdout);
  return { code, ...report, names: namesIn(report) };
}

const namesIn = ({ packages }) => packages.map(({ id, version }) => `${id}@${version}`);

describe('check, given projects', () => {
  it('resolves a solution, and says why each package is there', async () => {
    const folder = writeTree({
      'Shop.slnx': '<Solution><Project Path="App/App.csproj"/></Solution>',
      'App/App.csproj': project(LINT, '<ProjectReference Include="..\\Lib\\Lib.csproj"/>'),
      'Lib/Lib.csproj': project(uses('Web')),
    });
    const [all, shipped] = await Promise.all([check(join(folder, 'Shop.slnx')), check(folder, '--no-dev')]);
    expect(all).toMatchObject({
      failedOn: ['vulnerable'],
      files: [
        { format: 'project', packages: 4 },
        { format: 'project', packages: 2 },
      ],
      packages: [
        { id: 'Json', direct: false, paths: [['Web', 'Json']], development: false },
        { id: 'Lint', direct: true, development: true },
        { id: 'Rules', direct: false, paths: [['Lint', 'Rules']], development: true },
        { id: 'Web', direct: true, development: false },
      ],
    });
    expect(shipped.names).toEqual(['Json@1.0.0', 'Web@1.0.0']);
  });

  it('takes properties', async () => {
    const file = join(writeTree({ 'App.csproj': project(uses('Json', '$(JsonVersion)')) }), 'App.csproj');
    expect(await check(file, '--property', 'JsonVersion=2.0.0')).toMatchObject({ code: 0, names: ['Json@2.0.0'] });
  });

  it('prefers a lock file, reads what else a folder has, and says which it used', async () => {
    const folder = writeTree({
      'App/App.csproj': project(uses('Web'), LINT),
      'App/packages.lock.json': LOCK,
      'App/obj/Copy.csproj': project(uses('Json')),
      'Empty/Empty.csproj': project(),
      'Site/packages.config': '<packages><package id="Rules" version="1.0.0"/></packages>',
    });
    const [report, text] = await Promise.all([check(folder, '--no-dev'), (await copy()).cli('check', folder)]);
    expect(report).toMatchObject({ code: 0, names: ['Web@1.0.0', 'Json@2.0.0', 'Rules@1.0.0'], leftOut: 1 });
    expect(report.files.map(({ file, project = '' }) => [basename(file), basename(project)])).toEqual([
      ['packages.lock.json', 'App.csproj'],
      ['Empty.csproj', 'Empty.csproj'],
      ['packages.config', ''],
    ]);
    expect(text.stdout).toMatch(/^Read .*packages\.lock\.json for .*App\.csproj\.\n.*Empty\.csproj has no lock file/m);
  });

  it('reads the packages.config of an old project once', async () => {
    const folder = writeTree({
      'Old.csproj':
        '<Project><PropertyGroup><TargetFrameworkVersion>v4.8</TargetFrameworkVersion></PropertyGroup>' +
        '<Import Project="$(MSBuildToolsPath)/Microsoft.CSharp.targets"/></Project>',
      'packages.config': '<packages><package id="Web" version="1.0.0"/></packages>',
    });
    expect(await check(folder)).toMatchObject({
      code: 0,
      files: [{ format: 'packages.config', project: expect.stringContaining('Old.csproj') }],
      packages: [{ id: 'Web', direct: null }],
    });
  });

  it('does not pass a lock file that is out of date', async () => {
    const folder = writeTree({
      'App.csproj': project(uses('Web', '0.9'), LINT, uses('Rules')),
      'packages.lock.json': LOCK,
    });
    expect(await check(folder)).toMatchObject({ code: 3, unchecked: [{ entry: 'Web 0.9' }, { entry: 'Rules 1.0' }] });
  });

  it.each([
    ['a reference was dropped', project(uses('Web')), 'the reference to Lint'],
    ['the project is malformed', '<Project', 'whether it is up to date with its project'],
    [
      'a pin was lowered',
      project(
        '<PackageReference Include="Web;Lint"/><PackageVersion Include="Web;Lint;Json;Unused" Version="1.0"/>',
      ).replace(
        '</PropertyGroup>',
        `<ManagePackageVersionsCentrally>true</ManagePackageVersionsCentrally>
         <CentralPackageTransitivePinningEnabled>true</CentralPackageTransitivePinningEnabled></PropertyGroup>`,
      ),
      'the pin Json 1.0',
    ],
  ])('does not pass a lock file after %s', async (_, text, entry) => {
    const folder = writeTree({
      'App.csproj': text,
      'Directory.Packages.props': '<Project/>',
      'packages.lock.json': LOCK,
    });
    expect(await check(folder)).toMatchObject({ code: 3, unchecked: [{ entry }] });
  });

  it('finds in a folder what only a solution or a response file brings in', async () => {
    const folder = writeTree({
      'All.slnx': '<Solution><Project Path="Db/Db.sqlproj"/></Solution>',
      'Db/Db.sqlproj': project(uses('Rules')),
      'App/App.csproj': project(uses('Json', '$(JsonVersion)')),
      'Directory.Build.rsp': '# -p:JsonVersion=9.0\r\n-m /p:Other="a; b";JsonVersion=1.0\r\n',
    });
    expect(await check(folder)).toMatchObject({ names: ['Json@1.0.0', 'Rules@1.0.0'], unchecked: [] });
  });

  it('gives no path through what --no-dev leaves out', async () => {
    const folder = writeTree({ 'App.csproj': project(LINT, uses('Rules')) });
    expect((await check(folder, '--no-dev')).packages).toMatchObject([{ id: 'Rules', paths: [['Rules']] }]);
  });

  it.each([
    ['net8.0-windows', 'net8.0-windows7.0', []],
    ['net48', '.NETFramework,Version=v4.8', []],
    ['net9.0', 'net8.0', [{ entry: 'the framework net9.0' }]],
  ])('compares the framework %s with a lock file for %s', async (framework, locked, unchecked) => {
    const folder = writeTree({
      'App.csproj': project(uses('Web'), LINT).replace('net8.0', framework),
      'packages.App.lock.json': LOCK.replace('net8.0', locked),
    });
    expect(await check(folder)).toMatchObject({ files: [{ format: 'packages.lock.json' }], unchecked });
  });

  it.each([
    ['would not restore', uses('Json', '3.0'), /^NU1102: .*Json/],
    ['cannot be evaluated', uses('Json', '$([Acme.Versions]::Of(Json))'), /cannot tell/],
  ])('leaves a project that %s unchecked, and judges the others', async (_, item, reason) => {
    const folder = writeTree({ 'Bad/Bad.csproj': project(item), 'Good/Good.csproj': project(uses('Rules')) });
    expect(await check(folder)).toMatchObject({
      failedOn: ['unchecked'],
      names: ['Rules@1.0.0'],
      unchecked: [{ file: expect.stringContaining('Bad.csproj'), reason: expect.stringMatching(reason) }],
    });
    expect((await check(folder, '--fail-on', 'vulnerable,missing')).warnings).toEqual([
      '1 entry is unchecked, and so not judged. Add unchecked to --fail-on or failOn to fail on that.',
    ]);
  });

  it.each([
    ['resolved', [uses('Json')], {}],
    ['locked', [LINT], { 'packages.lock.json': LOCK }],
  ])("does not take another feed's package for its namesake, in a %s project", async (_, own, lock) => {
    const config = `<configuration>
      <packageSources><clear/>
        <add key="public" value="https://api.nuget.org/v3/index.json"/><add key="ours" value="http://127.0.0.1:1/index.json"/>
      </packageSources>
      <packageSourceMapping>
        <packageSource key="public"><package pattern="*"/></packageSource>
        <packageSource key="ours"><package pattern="Json"/></packageSource>
      </packageSourceMapping></configuration>`;
    const report = await check(
      writeTree({ 'App.csproj': project(uses('Web'), ...own), 'nuget.config': config, ...lock }),
    );
    expect(report.failedOn).toEqual(['unchecked']);
    expect(report.names.filter((name) => /Web|Json/.test(name))).toEqual(['Web@1.0.0']);
    expect(report.unchecked).toMatchObject([
      { entry: expect.stringMatching(/^Json/), reason: expect.stringContaining('feed') },
    ]);
  });

  it('refuses a folder with nothing to check', async () => {
    const { code, stderr } = await (await copy()).cli('check', writeTree({ 'notes.txt': 'Json' }));
    expect([code, stderr]).toEqual([2, expect.stringContaining('this folder has no project')]);
  });

  it('fetches a graph into an empty database, and refreshes it', async () => {
    const crawler = await setUpCrawler(events());
    const folder = writeTree({ 'App.csproj': project(uses('Lint', '1.*')) });
    expect((await crawler.json(['check', folder], 3)).unchecked[0].reason).toContain('--fetch');
    const fetched = await crawler.json(['check', folder, '--fetch']);
    expect([namesIn(fetched), fetched.warnings]).toEqual([['Lint@1.0.0', 'Rules@1.0.0'], []]);

    crawler.feed.publish([
      push('Lint', '1.1.0', 10, 0, dependsOn({ Rules: '1.0.0' })),
      push('Rules', '1.0.0', 11, 0, ADVISORY),
    ]);
    const refreshed = await crawler.json(['check', folder, '--refresh'], 3);
    expect([namesIn(refreshed), refreshed.failedOn]).toEqual([['Lint@1.1.0', 'Rules@1.0.0'], ['vulnerable']]);
  });
});
