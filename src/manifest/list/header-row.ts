import { isInteger, isSurelyPackage, looksLikePackage, looksLikeVersion } from './cells.js';
import { meaningOf, namesPackageAndVersionColumns, namesPackageColumn, namesVersionColumn } from './headers.js';
import { filledCells, HEADER_SEARCH_ROWS, type Row } from './rows.js';

/** The index of the row that names the columns in known words, or -1. */
export function findHeaderRow(rows: Row[]): number {
  const top = rows.slice(0, HEADER_SEARCH_ROWS);
  const full = top.findIndex(({ cells }) => namesPackageAndVersionColumns(cells));
  if (full >= 0) return full;

  // One word such as "Packages" may also be a title, a remark or an id, so it must stand where a header would.
  const width = usualWidth(top);
  const firstEntry = top.findIndex((row) => isEntry(row, width));
  const lead = firstEntry < 0 ? top : top.slice(0, firstEntry + 1);
  return lead.findLastIndex(
    (row) => namesColumn(row) && !holdsData(row) && filledCells(row).length >= Math.min(width, 2),
  );
}

function namesColumn({ cells }: Row): boolean {
  return namesPackageColumn(cells) || namesVersionColumn(cells) || (cells.length > 1 && cells.every(meaningOf));
}

function holdsData({ cells }: Row): boolean {
  return cells.some((cell) => isSurelyPackage(cell) || looksLikeVersion(cell) || isInteger(cell));
}

function isEntry(row: Row, width: number): boolean {
  const cells = filledCells(row);
  if (width > 1) return cells.length >= width && holdsData(row);
  return cells.length === 1 && cells.some(looksLikePackage) && !namesPackageColumn(cells);
}

function usualWidth(rows: Row[]): number {
  const widths = rows.map((row) => filledCells(row).length).sort((a, b) => a - b);
  return widths[Math.floor(widths.length / 2)] ?? 1;
}
