/** nuget.org allows 128 characters. */
export const MAX_ID_LENGTH = 255;

const ASCII = /^[ -~]*$/;

/**
 * The identity of a package id. nuget.org lower-cases with Windows' tables, which leave alone the characters that
 * would not come back (the Kelvin sign, İ, ǅ), and never normalises Unicode.
 */
export function foldId(id: string): string {
  if (ASCII.test(id)) return id.toLowerCase();
  return Array.from(id.toWellFormed(), foldCharacter).join('');
}

function foldCharacter(character: string): string {
  const lower = character.toLowerCase();
  return lower.length === character.length && lower.toUpperCase() === character ? lower : character;
}
