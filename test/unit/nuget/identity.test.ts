import { describe, expect, it } from 'vitest';
import { foldId } from '../../../src/nuget/id.js';
import { parseStamp, stampBefore } from '../../../src/nuget/stamp.js';

describe('package ids', () => {
  it.each([
    ['Newtonsoft.Json', 'newtonsoft.json'],
    ['CÉzanne.Core', 'cézanne.core'],
    ['AWSSD\u212A.Core', 'awssd\u212A.core'],
    ['\u0130am', '\u0130am'],
    ['\u01C5', '\u01C5'],
    ['ΟΔΟΣ', 'οδοσ'],
    ['E\u0301', 'e\u0301'],
  ])('folds %j to %j', (id, folded) => expect(foldId(id)).toBe(folded));
});

describe('commit stamps', () => {
  it.each([
    ['2017-11-06T19:30:05.65091Z', '2017-11-06T19:30:05.6509100Z'],
    ['2017-11-06T19:30:05Z', '2017-11-06T19:30:05.0000000Z'],
    ['2022-03-11T00:18:21.9196828+01:00', '2022-03-10T23:18:21.9196828Z'],
    ['2024-02-29', '2024-02-29T00:00:00.0000000Z'],
    ['2023-02-29', null],
    ['2024-13-01', null],
    ['01/02/2024', null],
    ['yesterday', null],
  ])('reads %j as %j', (text, stamp) => expect(parseStamp(text)).toBe(stamp));

  it('steps back by one tick', () => {
    expect(stampBefore('2024-01-01T00:00:00.0000000Z')).toBe('2023-12-31T23:59:59.9999999Z');
    expect(stampBefore('2024-01-01T00:00:00.1230010Z')).toBe('2024-01-01T00:00:00.1230009Z');
  });
});
