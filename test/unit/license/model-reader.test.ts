import { describe, expect, it, onTestFinished } from 'vitest';
import type { Claim } from '../../../src/frontier/claims.js';
import { Fetcher } from '../../../src/frontier/fetcher.js';
import { askModel } from '../../../src/license/readers/model.js';
import { startSite, type Reply } from '../../support/sites.js';

const saying = (content: string): Reply => ({ body: { choices: [{ message: { content } }] } });

async function ask(reply: Reply, text = 'Some terms.') {
  const site = await startSite(() => reply);
  const fetcher = new Fetcher({ allowPrivateHosts: false, env: {} });
  onTestFinished(() => fetcher.close());
  const settings = { llmBaseUrl: site.origin, llmModel: 'mock', llmApiKey: undefined };
  const { outcome } = await askModel({ fetcher, settings }, { locator: text } as Claim, new AbortController().signal);
  return { outcome, calls: site.visits.length };
}

describe("a model's endpoint", () => {
  it.each<[string, Reply, object]>([
    ['JSON in a code fence', saying('```json\n{"expression": "ISC"}\n```'), { type: 'answer', expression: 'ISC' }],
    ['a bare id', saying(' ISC\n'), { type: 'answer', expression: 'ISC' }],
    ['no license', saying('{"expression": null}'), { type: 'answer', expression: null }],
    ['a refused key', { status: 401 }, { type: 'deferred' }],
    ['a rate limit', { status: 429, headers: { 'retry-after': '20' } }, { type: 'deferred', retryAfterMs: 20_000 }],
    ['500', { status: 500 }, { type: 'failed' }],
    ['something that is not a completion', { body: '<html>' }, { type: 'failed' }],
  ])('may answer with %s', async (_, reply, outcome) => {
    expect(await ask(reply)).toMatchObject({ outcome, calls: 1 });
  });

  it('is not sent part of a long text', async () => {
    expect(await ask(saying('MIT'), 'x'.repeat(60_001))).toMatchObject({ outcome: { type: 'blocked' }, calls: 0 });
  });
});
