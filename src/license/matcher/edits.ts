import { withoutStockPhrases } from './stock-phrases.js';
import type { Template } from './template.js';
import {
  concernsTerms,
  isDisclaimerWord,
  isFamiliar,
  isFiller,
  isHolder,
  isLimiting,
  isSubject,
  joinsHolders,
} from './vocabulary.js';
import { isCapitalized, isNumber, isSameWord, LINK, type Range, spell, type Word } from './words.js';

/** Well-known rewordings, as [the license's words, the copy's], once fillers and shared words are set aside. */
const REWORDINGS: [removed: RegExp, added: RegExp][] = [
  [/^substantial$/, /^any$/],
  [/^(?:associated|accompanying) documentation(?: files)?$/, /^$/],
  [/^$/, /^(?:including next paragraph|disclaimer|original|all|documentation|associated documentation(?: files)?)$/],
  [/^$/, /^immediately at beginning file without modification$/],
  [/^$/, /^(?:two )?paragraphs?$/],
  [/^source code$/, /^works?$/],
  [/^(?:lesser|library)$/, /^(?:lesser|library)$/],
  [/^software associated documentation$/, /^$/],
  [/^fuck$/, /^$/],
  [/^mpl$/, /^npl$/],
  [/^provided$/, /^providing$/],
  [/^(?:shall|must)$/, /^(?:shall|must)$/],
  [/^$/, /^(?:in position unchanged|subject conditions|software as well as documentation|on)$/],
];
/** Room to leave out a disclaimer, the only part of a license's body that may go. */
const LONGEST_OMISSION = 250;
const LONGEST_NAME = 24;

/** Whether a copy that has `written` in place of the template's `range` still grants and asks the same. */
export function isHarmlessEdit(template: Template, range: Range, written: Word[]): boolean {
  if (range.end - range.start > LONGEST_OMISSION) return false;
  const original = template.words.slice(range.start, range.end);
  if (lettersOf(original) === lettersOf(written)) return true;
  // The bracket that defines a short name, as in `(the "Software")`.
  if (written.length === 0 && spell(original) === 'the software') return true;
  const removed = without(original, written);
  const added = without(written, original);
  if (isTypo(removed, added)) return true;

  const zoneOf = (word: Word): string => template.zones[range.start + original.indexOf(word)]!;
  const lostTerms = removed.filter((word) => zoneOf(word) === 'terms');
  const around = template.zones.slice(Math.max(0, range.start - 1), range.end + 1);
  const addsSentence = countSentenceStarts(written) > countSentenceStarts(original);
  if (lostTerms.every(isFiller) && !addsSentence) {
    // "Neither the name of X may" is often reworded as "the name of X may not".
    if (around.includes('holder')) return isName(added.filter((word) => !/^(?:not|neither|none)$/.test(word.text)));
    if (around.every((zone) => zone === 'disclaimer') || lostTerms.length < removed.length) {
      return isHarmlessInDisclaimer(template, range, written, added);
    }
  }
  if (namesTheWork(template, range, written) || isSlipInDefinition(template, range, removed, added)) return true;
  return isHarmlessInTerms(removed, added) || isRepeatedTitle(template, removed, written);
}

function isHarmlessInTerms(allRemoved: Word[], allAdded: Word[]): boolean {
  const removed = allRemoved.filter((word) => !isFiller(word));
  const added = allAdded.filter((word) => !isFiller(word));
  if (allAdded.some(isLimiting) && allAdded.some((word) => word.text === LINK)) return false;
  // Numbering may come and go, but one number in place of another may be a period or a version.
  if (removed.length * added.length === 0 && [...removed, ...added].every(isNumbering)) return true;
  if (removed.every(isSubject) && added.length > 0 && added.every(isSubject)) return true;
  if (removed.length > 0 && removed.every(isPlaceForName) && added.length > 0) return isName(added);
  return REWORDINGS.some(([from, to]) => from.test(spell(removed)) && to.test(spell(added)));
}

function isHarmlessInDisclaimer(template: Template, range: Range, written: Word[], added: Word[]): boolean {
  const unexplained = new Set(withoutStockPhrases(written));
  const novel = added.filter((word) => unexplained.has(word) && !isDisclaimerWord(word) && !isFiller(word));
  const nearby = template.words.slice(Math.max(0, range.start - 2), range.end + 2);
  const namesHolder = nearby.some((word) => isHolder(word) || /^(?:shall|by|disclaims)$/.test(word.text));
  if (novel.some((word) => word.endsStatement && !isFamiliar(word) && !isSubject(word))) return false;
  const swapsOneWord = novel.length === 1 && range.end - range.start === 1;
  if (namesHolder || swapsOneWord) return isName(novel);
  return novel.every((word) => isSubject(word) || isHolder(word) || isNumbering(word) || isLinkingWord(word));
}

/** `this software ("Example")`. */
function namesTheWork(template: Template, range: Range, written: Word[]): boolean {
  const before = spell(template.words.slice(Math.max(0, range.start - 2), range.start));
  if (range.start !== range.end || before !== 'this software' || written.length > 4) return false;
  return written.every((word) => /^\p{Lu}\p{Ll}/u.test(word.raw) && !word.startsSentence) && isName(written);
}

/** One ordinary word lost or mistyped in a definition that speaks of neither the licensee nor a right. */
function isSlipInDefinition(template: Template, range: Range, removed: Word[], added: Word[]): boolean {
  if (removed.length !== 1 || added.length > 1) return false;
  const isOrdinary = (word: Word): boolean =>
    /^[a-z]{5,}$/.test(word.raw) && !isLimiting(word) && !concernsTerms(word) && !isFamiliar(word);
  if (![...removed, ...added].every(isOrdinary)) return false;
  const start = template.words.findLastIndex((word, index) => index <= range.start && word.startsSentence);
  const end = template.words.findIndex((word, index) => index >= range.end && word.startsSentence);
  const sentence = spell(template.words.slice(start, end < 0 ? undefined : end));
  const confersOrBinds = /\b(?:your?|licensee|grant\w*|may|must|rights?|permi\w+|use)\b/.test(sentence);
  return /\bmeans?\b/.test(sentence) && !confersOrBinds;
}

function isRepeatedTitle(template: Template, removed: Word[], written: Word[]): boolean {
  const heading = ` ${spell(template.words.slice(0, template.bodyStart))} `;
  return removed.length === 0 && written.length > 2 && written[0]!.startsLine && heading.includes(spell(written));
}

/** Names are free to vary, so they are known by what they lack. Projects often have one word in lower case. */
function isName(words: Word[]): boolean {
  const own = words.filter((word) => word.text === LINK || !(isFiller(word) || joinsHolders(word) || isHolder(word)));
  if (own.length > LONGEST_NAME || own.some((word) => isLimiting(word) || concernsTerms(word))) return false;
  const small = own.filter((word) => !isCapitalized(word) && !isNumber(word) && !isFamiliar(word));
  return small.every((word) => /^[a-z]+$/.test(word.text)) && small.filter((word) => !word.isJoined).length <= 2;
}

/** A holder, or a proper name other than the defined terms that licenses capitalize. */
function isPlaceForName(word: Word): boolean {
  const isProperName = /^\p{Lu}\p{Ll}/u.test(word.raw) && !word.startsSentence && !isFamiliar(word);
  return isHolder(word) || joinsHolders(word) || (isProperName && !concernsTerms(word) && !isLimiting(word));
}

const countSentenceStarts = (words: Word[]): number => words.filter((word) => word.startsSentence).length;
const isNumbering = (word: Word): boolean => /^\d{1,2}(?:\.\d+)*$/.test(word.text);
const isLinkingWord = (word: Word): boolean => /^(?:any|all|on|in|to|for|with|without|from|party)$/.test(word.text);
const lettersOf = (words: Word[]): string => words.map((word) => word.text).join('');

function without(words: Word[], others: Word[]): Word[] {
  const remaining = [...words];
  for (const other of others) {
    const index = remaining.findIndex((word) => isSameWord(word, other));
    if (index >= 0) remaining.splice(index, 1);
  }
  return remaining;
}

/** One letter wrong in a long word, or letters out of order. Two would let "irrevocable" become "revocable". */
function isTypo(removed: Word[], added: Word[]): boolean {
  if (removed.length !== 1 || added.length !== 1 || isNumber(removed[0]!) || isLimiting(added[0]!)) return false;
  const [right, wrong] = [removed[0]!.text, added[0]!.text];
  if (right.length < 6 || /^licens[eo]/.test(right)) return false;
  let same = 0;
  while (same < right.length && right[same] === wrong[same]) same++;
  const [rightRest, wrongRest] = [right.slice(same), wrong.slice(same)];
  if ([...right].sort().join() === [...wrong].sort().join()) return true;
  return [wrongRest, wrongRest.slice(1)].includes(rightRest.slice(1)) || rightRest === wrongRest.slice(1);
}
