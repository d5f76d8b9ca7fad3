import { z } from 'zod';
import type { Context } from '../../db/context.js';
import type { Sql } from '../../db/database.js';
import { foldId } from '../../nuget/id.js';
import { groupBy } from '../../support/collections.js';
import { InputError } from '../../support/errors.js';
import { counted } from '../../support/numbers.js';
import { quote } from '../../support/printable.js';
import { someOf } from '../../support/some-of.js';
import { validated } from '../../support/validated.js';
import { hasWildcard } from '../../support/wildcard.js';
import { applyOverrides } from '../labels/apply-overrides.js';
import { describeScope, scopeKey, type LicenseOverride } from '../labels/override-index.js';
import { parseOverride, type ParsedOverride } from '../labels/override-input.js';
import { accountName } from '../labels/override-license.js';
import { readOverrides, recordOverrides } from '../labels/overrides.js';
import { relabelQueued } from '../labels/relabel.js';
import { normalizeExpression } from '../expression.js';

export interface ListOverridesInput {
  /** Also those that were replaced or withdrawn, and the withdrawals. */
  all?: boolean;
}

export interface ListedOverride extends LicenseOverride {
  stands: boolean;
}

/** A decision as it is listed. What is left out is null, but `decision` follows from an `expression`. */
export type OverrideRow = Partial<Omit<ListedOverride, 'decidedAt'>> & { decidedAt?: Date | string | null };

export interface ImportOverridesInput {
  overrides: OverrideRow[];
  /** Who decided, for the rows that do not say. */
  by?: string;
}

export interface ImportSummary {
  recorded: number;
  /** Rows that the database had already. */
  unchanged: number;
  /** How many stored versions the recorded ones cover. */
  versions: number;
  /** Names the recorded ids that are not in the database, which may be misspelt. */
  warnings: string[];
}

type ParsedRow = ParsedOverride & { decidedAt: Date | null };

const MOST_IDS_NAMED = 20;
/** A local time without its offset can be this far ahead. */
const MOST_AHEAD_MS = 24 * 60 * 60_000;
const TEXT = z.string().nullish();
const ROW = z.strictObject({
  id: TEXT,
  versions: TEXT,
  sha256: TEXT,
  url: TEXT,
  decision: z.enum(['identified', 'custom', 'cleared']).nullish(),
  expression: TEXT,
  reason: z.string('is needed'),
  by: TEXT,
  decidedAt: z.union([z.date(), z.string()]).nullish(),
  stands: z.boolean().optional(),
});
const TIME = z.union([z.iso.date(), z.iso.datetime({ offset: true, local: true })]);

/** The decisions that stand, in the order in which they were recorded. */
export async function listOverrides(
  { db }: Pick<Context, 'db'>,
  input: ListOverridesInput = {},
): Promise<ListedOverride[]> {
  const { all } = validated(z.strictObject({ all: z.boolean().optional() }), input);
  const index = await readOverrides(db);
  return (all ? index.all : [...index.standing]).map((override) => ({
    ...override,
    stands: index.standing.has(override),
  }));
}

/** Records all of these decisions, or none. Afterwards the last one about each scope stands, and others are untouched. */
export async function importOverrides(
  { db }: Pick<Context, 'db'>,
  input: ImportOverridesInput,
): Promise<ImportSummary> {
  const { overrides, by } = validated(z.strictObject({ overrides: z.array(z.unknown()), by: TEXT }), input);
  const rows = overrides.map((row, n) => {
    try {
      return parseOverrideRow(row, by);
    } catch (error) {
      throw error instanceof InputError ? new InputError(`overrides.${n}: ${error.message}`) : error;
    }
  });
  const histories = [...groupBy(rows, scopeKey)].map(([key, same]) => ({ key, history: inOrderOfTime(same) }));
  const [now, account] = [new Date(), accountName()];
  const added = await recordOverrides(db, ({ all }) => {
    const stored = groupBy(all, scopeKey);
    return histories
      .flatMap(({ key, history }) => missingFrom(stored.get(key) ?? [], history))
      .map((row) => ({ ...row, by: row.by ?? (row.decidedAt ? null : account), decidedAt: row.decidedAt ?? now }));
  });
  const versions = await applyOverrides(db, added);
  await relabelQueued(db);
  return {
    recorded: added.length,
    unchanged: rows.length - added.length,
    versions,
    warnings: await unknownIdWarnings(db, added),
  };
}

async function unknownIdWarnings(sql: Sql, overrides: LicenseOverride[]): Promise<string[]> {
  const ids = new Set(
    overrides.flatMap(({ id, decision }) => (id === null || hasWildcard(id) || decision === 'cleared' ? [] : id)),
  );
  const rows = await sql.forList<{ id: string }>('SELECT name AS id FROM package WHERE lower_id IN (?)', [
    [...ids].map(foldId),
  ]);
  const stored = new Set(rows.map(({ id }) => foldId(id)));
  const unknown = [...ids].filter((id) => !stored.has(foldId(id)));
  if (unknown.length === 0) return [];
  const names = someOf(unknown, 'other', MOST_IDS_NAMED);
  return [`${counted(unknown.length, 'id is', 'ids are')} not in the database. Check the spelling of ${names}`];
}

export function parseOverrideRow(row: unknown, defaultBy?: string | null): ParsedRow {
  const { id, versions, sha256, url, decision, expression, reason, by, decidedAt } = validated(ROW, row);
  if (!decision && !expression) throw new InputError('Give an expression, or the decision custom or cleared.');
  if (decision && (decision === 'identified') !== Boolean(expression)) {
    throw new InputError(`The decision ${decision} takes ${expression ? 'no' : 'an'} expression.`);
  }
  if (expression && normalizeExpression(expression) === null) {
    throw new InputError(`${quote(expression)} is not an SPDX expression. For other terms, the decision is custom.`);
  }
  if ([id, sha256, url].filter(Boolean).length !== 1) throw new InputError('Give one of id, sha256 and url.');
  const parsed = parseOverride({
    id: id || undefined,
    versions: versions || undefined,
    text: sha256 || undefined,
    url: url || undefined,
    expression: expression || undefined,
    custom: decision === 'custom',
    clear: decision === 'cleared',
    reason,
    by: by || (defaultBy ?? undefined),
  });
  return { ...parsed, decidedAt: decidedAt ? parseTime(decidedAt) : null };
}

/** A time without an offset is in UTC. */
function parseTime(given: Date | string): Date {
  const text =
    typeof given === 'string'
      ? given
          .trim()
          .replace(' ', 'T')
          .replace(/(T.*[+-]\d\d)(\d\d)$/, '$1:$2')
      : given.toISOString();
  const time = TIME.safeParse(text).success && new Date(/T[\d:.]+$/.test(text) ? `${text}Z` : text);
  // Among equals the newest wins, so a slip in the year would outrank later decisions.
  if (time && time.getTime() > Date.now() + MOST_AHEAD_MS) {
    throw new InputError(`decidedAt: ${quote(text)} is in the future.`);
  }
  if (time && time.getTime() >= 0) return time;
  throw new InputError(`decidedAt: ${quote(String(given))} is not a time such as 2026-05-03 or 2026-05-03T14:30:00Z.`);
}

/** Rows about one scope are its history. Where they disagree and no time says which is the last, none is guessed. */
function inOrderOfTime(rows: ParsedRow[]): ParsedRow[] {
  const timeOf = ({ decidedAt }: ParsedRow): number => decidedAt?.getTime() ?? Number.MAX_SAFE_INTEGER;
  const sorted = rows.toSorted((a, b) => timeOf(a) - timeOf(b));
  const last = sorted.at(-1);
  const isDisputed = (row: ParsedRow): boolean =>
    timeOf(row) === timeOf(last ?? row) && (row.decision !== last?.decision || row.expression !== last.expression);
  const rival = sorted.find(isDisputed);
  if (!rival) return sorted.filter((row, n) => !sorted.slice(n + 1).some((later) => isSame(row, later)));
  throw new InputError(`Two rows disagree about ${describeScope(rival)}. Remove one, or give them different times.`);
}

function missingFrom(stored: LicenseOverride[], history: ParsedRow[]): ParsedRow[] {
  const [standing, last] = [stored.at(-1), history.at(-1)];
  if (standing && last && isSame(last, standing)) return [];
  return history.filter((row) => row === last || !stored.some((override) => isSame(row, override)));
}

/** What a row leaves out makes no difference. Nor does white space, which CSV is written without. */
function isSame(row: ParsedRow, other: ParsedRow): boolean {
  const words = (text: string | null): string | undefined => text?.replace(/\s+/g, ' ');
  return (
    row.decision === other.decision &&
    row.expression === other.expression &&
    words(row.reason) === words(other.reason) &&
    (row.by === null || words(row.by) === words(other.by)) &&
    (row.decidedAt === null || row.decidedAt.getTime() === other.decidedAt?.getTime())
  );
}
