import { describe, expect, it, vi } from 'vitest';
import { remembered } from '../../src/remembered.js';

describe('remembered', () => {
  it('computes each result once, also a null', () => {
    const compute = vi.fn((text: string) => (text === 'junk' ? null : text.toUpperCase()));
    expect(['a', 'junk', 'a', 'junk'].map(remembered(compute))).toEqual(['A', null, 'A', null]);
    expect(compute).toHaveBeenCalledTimes(2);
  });

  it('holds neither long texts nor an endless number of short ones', () => {
    const compute = vi.fn((text: string) => text);
    const long = 'x'.repeat(201);
    const texts = [long, long, ...Array.from({ length: 20_001 }, (_, n) => `${n}`), '0'];
    expect(texts.map(remembered(compute))).toEqual(texts);
    expect(compute).toHaveBeenCalledTimes(texts.length);
  });
});
