import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { readState } from '../../../src/db/state.js';
import { saved } from '../../support/crawled-once.js';
import { shop } from '../../support/shop-feed.js';

const sbom = (...components: unknown[]) => saved(JSON.stringify({ bomFormat: 'CycloneDX', components }));
const clean = { purl: 'pkg:nuget/Acme.Web@2.0.0' };

describe('check, given what it cannot judge', () => {
  it('fails on an unchecked entry, and names it once in each format', async () => {
    const { cli } = await shop();
    const file = sbom(clean, { name: 'Mystery', version: '1.0' });
    const [json, text, csv, waived] = await Promise.all([
      cli('check', file, '--json'),
      cli('check', file),
      cli('check', file, '--format', 'csv'),
      cli('check', file, '--fail-on', 'vulnerable'),
    ]);
    const notes = [{ file, entry: 'Mystery 1.0', reason: expect.stringContaining('no purl') }];
    expect([json.code, text.code, csv.code, waived.code]).toEqual([3, 3, 3, 0]);
    expect(JSON.parse(json.stdout)).toMatchObject({ passed: false, unchecked: notes, skipped: notes });
    expect(text.stdout.match(/\S+ Mystery/g)).toEqual(['Unchecked: Mystery']);
    expect(text.stdout).toContain('1 package: 1 unchecked. Failed on unchecked.');
    expect(parse(csv.stdout, { columns: true })).toMatchObject([
      { id: 'Acme.Web', findings: '' },
      { id: '', findings: 'unchecked', details: expect.stringContaining('Mystery 1.0') },
    ]);
  });

  it('fails on an SBOM with no NuGet package unless told otherwise, and passes an empty lock file', async () => {
    const { cli } = await shop();
    const empty = sbom({ purl: 'pkg:npm/left-pad@1.0.0' });
    const runs = await Promise.all([
      cli('check', empty, sbom(clean), '--fail-on', 'vulnerable'),
      cli('check', empty, '--allow-empty'),
      cli('check', empty, '--fail-on', 'none'),
      cli('check', saved('{ "version": 1, "dependencies": { "net8.0": {} } }')),
    ]);
    expect(runs.map(({ code }) => code)).toEqual([3, 0, 0, 0]);
    expect(runs[0].stdout).toMatch(/--allow-empty[^]*Failed on empty/);
  });

  it('takes the feed that the database is a copy of for our own, without being told of it', async () => {
    const { cli, db } = await shop();
    const { source } = await readState(db);
    const from = (feed: string) => ({ purl: `${clean.purl}?repository_url=${encodeURIComponent(feed)}` });
    const paket = saved(`NUGET\n  remote: ${source}\n    Acme.Web (2.0)\n`);
    const { stdout } = await cli('check', sbom(from(source!), from('https://feed.example')), paket, '--json');
    expect(JSON.parse(stdout)).toMatchObject({
      files: [{ packages: 1 }, { packages: 1 }],
      packages: [{ id: 'Acme.Web', found: true }],
      unchecked: [{ reason: expect.stringContaining('feed.example') }],
    });
  });

  it('marks a package as excluded only when every mention does, and still judges it', async () => {
    const { cli } = await shop();
    const scope = 'excluded';
    const files = [sbom({ purl: 'pkg:nuget/Acme.Json@1.0.0', scope }, { ...clean, scope }), sbom(clean)];
    const [json, text] = await Promise.all([cli('check', ...files, '--json'), cli('check', ...files)]);
    expect(JSON.parse(json.stdout)).toMatchObject({ failedOn: ['vulnerable'], packages: [{ scope }, { scope: null }] });
    expect(text.stdout).toMatch(/^Acme\.Json \(excluded\) +1\.0\.0/m);
  });
});
