import { UNDECODED } from '../decode.js';
import { LineError, quote } from '../problem.js';
import { commentStart, isInteger, isSurelyPackage, looksLikeVersion, splitPackageCell } from './cells.js';
import { columnsByContent, columnsByHeader, type Columns } from './columns.js';
import { findHeaderRow } from './header-row.js';
import { namesPackageColumn } from './headers.js';
import { filledCells, HEADER_SEARCH_ROWS, type Row } from './rows.js';

export interface Table {
  /** The rows above the data that were set aside, and not recognised as its header. */
  titles: Row[];
  /** Only one whose words are known. */
  header?: Row;
  columns: Columns;
  data: Row[];
}

/** Written in place of a version, so no sign of a header. */
const NO_VERSION = /^(?:latest|unknown|none|any|n\/a|null)$/i;

export function toTable(rows: [Row, ...Row[]]): Table {
  const headerIndex = findHeaderRow(rows);
  const header = rows[headerIndex];
  if (!header) return tableWithoutHeader([withoutComment(rows[0]), ...rows.slice(1).map(withoutComment)]);

  const [titles, data] = [rows.slice(0, headerIndex), rows.slice(headerIndex + 1)];
  const columns = columnsByHeader(header, data);
  titles.forEach((title) => refuseEntryAboveHeader(title, columns, header));
  return { titles, header, columns, data };
}

/** Sorting a file moves its header down among the packages. */
function refuseEntryAboveHeader({ line, cells }: Row, { id, purl }: Columns, header: Row): void {
  const name = cells[purl ?? id ?? 0] ?? '';
  if (cells.length < header.cells.length || !isSurelyPackage(name)) return;
  const fix = 'Move the header to the top, or start this line with # if it is a title.';
  throw new LineError(line, `${quote(name)} stands above the header on line ${header.line}. ${fix}`);
}

function tableWithoutHeader(rows: [Row, ...Row[]]): Table {
  const columns = columnsByContent(rows);
  const firstEntry = rows.slice(0, HEADER_SEARCH_ROWS).findIndex((row, index) => {
    return !isTitle(row, columns.id) && !headsNumbers(row, columns.id, rows.slice(index + 1, index + 4));
  });
  const start = Math.max(firstEntry, 0);
  return { titles: rows.slice(0, start), columns, data: rows.slice(start) };
}

function isTitle(row: Row, idColumn: number): boolean {
  const cell = row.cells[idColumn] ?? '';
  if (filledCells(row).length === 1 && namesPackageColumn([cell])) return true;
  if (row.cells.some(looksLikeVersion)) return false;
  const words = splitPackageCell(cell).name.split(/\s+/);
  return cell === '' || (!isSurelyPackage(words[0] ?? '') && (words.length > 1 || cell.endsWith(':')));
}

/** A header in any language gives itself away by having a word where the rows below have numbers. */
function headsNumbers({ cells }: Row, idColumn: number, below: Row[]): boolean {
  const isNumber = (cell: string): boolean => isInteger(cell) || looksLikeVersion(cell);
  if (isSurelyPackage(cells[idColumn] ?? '') || cells.some(isNumber)) return false;
  return cells.some((cell, index) => {
    const isWord = (/^[\p{L}#][^\d]*$/u.test(cell) || cell.includes(UNDECODED)) && !NO_VERSION.test(cell);
    const values = below.map((row) => row.cells[index] ?? '').filter(Boolean);
    return isWord && index !== idColumn && values.length > 0 && values.every(isNumber);
  });
}

/** Without a header a comment runs to the end of the line, commas and all. */
function withoutComment({ line, cells }: Row): Row {
  const last = cells.findIndex((cell) => commentStart(cell) >= 0);
  return { line, cells: last < 0 ? cells : cells.slice(0, commentStart(cells[last] ?? '') > 0 ? last + 1 : last) };
}
