import { describe, expect, it } from 'vitest';
import { json, names, read, refusal } from './files.js';

const cycloneDx = (components: unknown[], rest = {}) => json({ bomFormat: 'CycloneDX', components, ...rest });

describe('CycloneDX', () => {
  it('reads nested components, and accounts for the rest', async () => {
    const components = [
      { name: 'bundle', version: '2', components: [{ purl: 'pkg:nuget/NLog@4.5.10', version: '4.5.10.9' }] },
      { purl: 'pkg:nuget/Dapper', version: '2.1' },
      { 'bom-ref': 'pkg:nuget/Polly@8.0.0' },
      { purl: 'pkg:npm/left-pad@1.0.0' },
      { purl: 'pkg:nuget/Serilog@3.*' },
    ];
    const component = { name: 'App', purl: 'pkg:nuget/App@1.0.0', components: [{ purl: 'pkg:nuget/Inner@1.0.0' }] };
    const manifest = await read(cycloneDx(components, { metadata: { component } }));
    expect(manifest.format).toBe('CycloneDX');
    expect(names(manifest)).toEqual(['Inner@1.0.0', 'NLog@4.5.10', 'Dapper@2.1.0', 'Polly@8.0.0']);
    expect(manifest.skipped).toEqual([
      { entry: 'App', reason: 'the subject of the SBOM, not a dependency' },
      { entry: 'bundle 2', reason: 'no purl, so not known to be a NuGet package' },
      { entry: 'pkg:npm/left-pad@1.0.0', reason: 'not a NuGet package (npm)' },
      { entry: 'pkg:nuget/Serilog@3.*', reason: expect.stringContaining('is a range') },
    ]);
  });

  it('names the line of a malformed component', async () => {
    expect(await refusal(cycloneDx([{ name: 'A' }, 'B']))).toMatch(/line 7: "components\/1" holds/);
  });

  it('is not misled by brackets and slashes in a long string', async () => {
    const description = '[{"//\\'.repeat(500_000);
    expect(names(await read(cycloneDx([{ description, purl: 'pkg:nuget/NLog' }])))).toEqual(['NLog']);
  });

  it('refuses nesting over the limit', async () => {
    expect(await refusal('{"components":['.repeat(100_000))).toContain('limit of 200 levels');
  });
});

describe('SPDX', () => {
  const externalRefs = [{ referenceLocator: 'cpe:2.3:a:nlog' }, { referenceLocator: 'pkg:nuget/NLog@4.5.10' }];
  const version2 = {
    spdxVersion: 'SPDX-2.3',
    packages: [
      { name: 'App' },
      { name: 'NLog', externalRefs },
      { name: 'Dapper', versionInfo: 'NOASSERTION', externalRefs: [{ referenceLocator: 'pkg:nuget/Dapper' }] },
    ],
  };
  const version3 = {
    '@context': 'https://spdx.org/rdf/3.0.1/spdx-context.jsonld',
    '@graph': [
      { type: 'Person', name: 'Someone' },
      { type: 'software_Package', name: 'App' },
      { type: 'software_Package', software_packageUrl: 'pkg:nuget/NLog', software_packageVersion: '4.5.10' },
      { type: 'software_Package', externalIdentifier: [{ identifier: 'pkg:nuget/Dapper' }] },
    ],
  };

  it.each([
    ['version 2', version2],
    ["GitHub's envelope", { sbom: version2 }],
    ['version 3', version3],
  ])('reads %s', async (_, document) => {
    const manifest = await read(json(document));
    expect(manifest.format).toBe('SPDX');
    expect(names(manifest)).toEqual(['NLog@4.5.10', 'Dapper']);
    expect(manifest.skipped.map(({ entry }) => entry)).toEqual(['App']);
  });
});
