import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';

const folder = process.env.NUGET_REFERENCE_DATA;

/** A suite that reads recorded nuget.org data. It shows as skipped unless NUGET_REFERENCE_DATA names the folder. */
export const describeWithReferenceData = describe.skipIf(!folder);

export const referencePath = (...parts: string[]) => join(folder!, ...parts);

export const referenceLines = (name: string) =>
  readFileSync(referencePath(name), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
