import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { json, names, read, refusal } from './files.js';

describe('packages.lock.json', () => {
  const lock = json({
    version: 2,
    dependencies: {
      net48: { NLog: { type: 'Direct', requested: '[4.0, )', resolved: '4.5.10' }, lib: { type: 'Project' } },
      'net9.0': { NLog: { type: 'CentralTransitive', resolved: '5.0.0' }, lib: { type: 'Project' } },
      'net9.0/win-x64': { nlog: { type: 'Transitive', resolved: '5.0.0' } },
    },
  });

  it.each([
    ['as written', lock],
    ['in UTF-16', iconv.encode(lock, 'utf-16le')],
    ['with comments and a trailing comma', `// note\n${lock.replace('"5.0.0"', '"5.0.0", /* "} */')}`],
  ])('gives the packages of every target, %s', async (_, content) => {
    const manifest = await read(content);
    expect(manifest.format).toBe('packages.lock.json');
    expect(names(manifest)).toEqual(['NLog@4.5.10', 'NLog@5.0.0']);
    expect(manifest.skipped).toEqual([{ entry: 'lib', reason: 'a project reference, not a package' }]);
  });

  it('keeps ids that JavaScript objects treat specially, in file order', async () => {
    const entries = ['b', '1', '__proto__'].map((id) => `"${id}": {"resolved": "1.0"}`);
    const manifest = await read(`{"dependencies": {"net9.0": {${entries.join()}}}}`);
    expect(names(manifest)).toEqual(['b@1.0.0', '1@1.0.0', '__proto__@1.0.0']);
  });

  it.each([
    ['"4.5.10"', '"four"', /line 8: "four" is not a NuGet version/],
    ['"4.5.10"', '4.10', /line 8: .*resolved" holds 4.1 in place of a JSON string/],
    ['"resolved"', '"other"', /line 5: "dependencies\/net48\/NLog\/resolved" is missing/],
    ['"lib"', '"NLog"', /line 10: "NLog" is listed twice/],
    ['"4.5.10"', 'oops', /line 8: not valid JSON/],
    ['"Direct",', '"Direct"', /line 7: not valid JSON/],
    [/"lib".*/s, '"lib":', /line 10: not valid JSON/],
    ['      "lib"', '<<<<<<< HEAD\n"lib"', /line 10: found a merge conflict/],
    [/^/, 'Restore complete\n', /line 2: JSON starts here/],
  ])('names the line when %s becomes %j', async (from, to, message) => {
    expect(await refusal(lock.replace(from, to))).toMatch(message);
  });
});

describe('project.assets.json', () => {
  const assets = {
    targets: {},
    libraries: { 'NLog/4.5.10': { type: 'package' }, 'Lib/1.0.0': { type: 'project' } },
    project: { frameworks: { 'net9.0': { downloadDependencies: [{ name: 'Acme.Ref', version: '[9.0.0, 9.0.0]' }] } } },
  };

  it('tells packages from projects and downloads', async () => {
    const manifest = await read(json(assets));
    expect(names(manifest)).toEqual(['NLog@4.5.10']);
    expect(manifest.skipped.map(({ entry }) => entry)).toEqual(['Lib/1.0.0', 'Acme.Ref']);
  });

  it('refuses what a failed restore left', async () => {
    const logs = [{ code: 'NU1101', level: 'Error', message: 'Unable to find package Acme' }];
    expect(await refusal(json({ ...assets, logs }))).toContain('failed with "NU1101: Unable to find package Acme"');
  });

  it('reads one whose restore failed only its audit', async () => {
    const logs = [{ code: 'NU1903', level: 'Error', message: 'known vulnerability' }];
    expect(names(await read(json({ ...assets, logs })))).toEqual(['NLog@4.5.10']);
  });

  it('refuses a library of an unknown type', async () => {
    expect(await refusal(json({ targets: {}, libraries: { 'A/1.0': { type: 'x' } } }))).toContain('unknown type "x"');
  });
});

describe('dotnet list package', () => {
  const framework = {
    topLevelPackages: [{ id: 'Acme', requestedVersion: '1.*', resolvedVersion: '1.3.0' }],
    transitivePackages: [{ id: 'NLog', resolvedVersion: '4.5.10' }],
  };
  const report = { parameters: '--include-transitive', projects: [{ path: 'App.csproj', frameworks: [framework] }] };
  const problems = (level: string) => [{ project: 'Old.csproj', level, text: 'No assets file was found' }];

  it('gives resolved versions', async () => {
    const manifest = await read(json(report));
    expect(names(manifest)).toEqual(['Acme@1.3.0', 'NLog@4.5.10']);
    expect(manifest.skipped).toEqual([]);
  });

  it.each([
    ['an error beside packages', { ...report, problems: problems('error') }],
    ['an error alone', { version: 1, problems: problems('error') }],
    ['a warning and no packages', { projects: [{ path: 'Old.csproj' }], problems: problems('warning') }],
  ])('refuses a report with %s', async (_, content) => {
    expect(await refusal(json(content))).toMatch(/line \d+: .*"Old.csproj": "No assets file was found"/);
  });

  it('says what a report leaves out', async () => {
    const { skipped } = await read(json({ ...report, parameters: '--outdated', problems: problems('warning') }));
    expect(skipped.map(({ entry }) => entry)).toEqual(['Old.csproj', 'other packages', 'transitive packages']);
  });

  it('does not take a filtered report for an empty project', async () => {
    expect(await refusal(json({ parameters: '--vulnerable', projects: [{ path: 'A' }] }))).toContain('--vulnerable');
  });
});

describe('packages.config', () => {
  it('reads packages, and not those commented out', async () => {
    const manifest = await read(`
      <?xml version="1.0"?>
      <packages>
        <package id="NLog" version="4.5.10.0" />
        <!-- <package id="Old" version="1.0" /> -->
        <package Id='1' Version='3.10'></package>
        <note />
      </packages>`);
    expect(manifest.format).toBe('packages.config');
    expect(names(manifest)).toEqual(['NLog@4.5.10', '1@3.10.0']);
    expect(manifest.skipped).toEqual([{ entry: '<note>', reason: 'not a <package> element' }]);
  });

  it('honours the declared encoding', async () => {
    const xml = '<?xml version="1.0" encoding="windows-1252"?><packages><package id="cézanne"/></packages>';
    expect(names(await read(iconv.encode(xml, 'windows-1252')))).toEqual(['cézanne']);
  });

  it.each([
    ['no id', '<packages>\n<package id="A"/>\n<package version="1.0"/></packages>', /line 3: .*has no id/],
    ['a bad version', '<packages>\r\n\r\n<package id="A" version="$(V)"/></packages>', /line 3: "\$\(V\)"/],
    ['an unclosed element', '\n<packages>\n<package id="A">\n</packages>', /line 4: not well-formed/],
    ['an entity', '<!DOCTYPE p [<!ENTITY a "A">]><packages><package id="&a;"/></packages>', /not expanded/],
    ['deep nesting', `<packages>${'<a>'.repeat(5000)}${'</a>'.repeat(5000)}</packages>`, /200 levels/],
    ['too much in it', `<packages>${' '.repeat(2 ** 23)}</packages>`, /limit of 8 MiB/],
  ])('refuses one with %s', async (_, content, message) => {
    expect(await refusal(content)).toMatch(message);
  });
});

describe('a file that is not read', () => {
  it.each([
    '<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><PackageReference Include="NLog" /></ItemGroup></Project>',
    '<?xml version="1.0"?><!-- central --><Project><ItemGroup><PackageVersion Include="A" /></ItemGroup></Project>',
    '<package xmlns="http://schemas.microsoft.com/packaging/2013/05/nuspec.xsd"><metadata /></package>',
    '<Solution><Project Path="App.csproj" /></Solution>',
    '\ufeff\r\nMicrosoft Visual Studio Solution File, Format Version 12.00\r\nGlobal\r\n',
    '{"dependencies": {"NLog": "4.*"}, "frameworks": {}}',
  ])('names the file to use in place of %j', async (content) => {
    expect(await refusal(content)).toMatch(/does not say what versions were resolved.*project\.assets\.json/);
  });

  it.each([
    ['{"name": "app", "lockfileVersion": 3, "packages": {}}', 'another package manager'],
    ['{}', 'JSON of an unknown kind'],
    ['["NLog"]', 'JSON of an unknown kind'],
    ['<bom xmlns="http://cyclonedx.org/schema/bom/1.5" />', 'CycloneDX in XML form'],
    ['SPDXVersion: SPDX-2.3\n', 'tag-value'],
    ['NUGET\n  remote: x\n    NLog (4.5.10)', 'paket.lock'],
    ["Project 'App' has\n   [net9.0]: \n   Top-level Package\n   > NLog  4.5  4.5.0", 'console output'],
  ])('says what %j is', async (content, message) => {
    expect(await refusal(content)).toContain(message);
  });
});
