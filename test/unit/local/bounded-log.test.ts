import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { appendToLog, MAX_LOG_BYTES } from '../../../src/local/bounded-log.js';

test('a log keeps its newest lines in two files of bounded size', () => {
  const folder = mkdtempSync(join(tmpdir(), 'nuget-log-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'service.log');

  for (let line = 0; line < 20; line++) appendToLog(file, 'x'.repeat(MAX_LOG_BYTES / 4 - 1));
  appendToLog(file, 'newest');

  expect(readdirSync(folder).sort()).toEqual(['service.log', 'service.log.1']);
  expect(statSync(`${file}.1`).size).toBe(MAX_LOG_BYTES);
  expect(readFileSync(file, 'utf8')).toBe('newest\n');
});
