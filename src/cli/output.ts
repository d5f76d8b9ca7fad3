import { once } from 'node:events';
import { formatNumber } from '../numbers.js';
import { printable } from '../printable.js';

export type Cell = string | number | null | undefined;

/** Waits while the reader is behind, so that a long output takes constant memory. */
export async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** JSON leaves DEL and the C1 controls raw, and a terminal acts on those too. */
export function jsonLine(value: unknown): string {
  return `${printable(JSON.stringify(value))}\n`;
}

/** Prints a command's result: as JSON, or as the lines that `describe` makes of it. */
export function printResult<T>(flags: { json?: boolean }, result: T, describe: (result: T) => string[]): Promise<void> {
  return flags.json ? write(jsonLine(result)) : printLines(describe(result));
}

/** Much of what is printed was written by strangers, so nothing reaches the terminal unescaped. */
export function printLines(lines: string[]): Promise<void> {
  return write(lines.map((line) => `${printable(line)}\n`).join(''));
}

/** Lines up the columns. */
export function table(rows: Cell[][]): string[] {
  const cells = rows.map((row) => row.map((cell) => printable(String(cell ?? ''))));
  const widths: number[] = [];
  for (const row of cells) row.forEach((cell, n) => (widths[n] = Math.max(widths[n] ?? 0, cell.length)));
  return cells.map((row) =>
    row
      .map((cell, n) => cell.padEnd(widths[n] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

export function formatSeconds(seconds: number): string {
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  if (whole < 172_800) return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
  return `${formatNumber(Math.floor(whole / 86_400))} days`;
}
