import { counted } from './numbers.js';

const MAX_NAMES_IN_LINE = 2;

/** The first few names, and how many others there are. */
export function someOf(names: string[], other: string, most = MAX_NAMES_IN_LINE): string {
  const first = names.slice(0, most).join(', ');
  return names.length > most ? `${first} and ${counted(names.length - most, other)}` : first;
}
