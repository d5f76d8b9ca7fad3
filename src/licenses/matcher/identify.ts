import { licenseIds, normalizeExpression } from '../expression.js';
import type { Judgement } from '../hint.js';
import { type Copy, findAlteredCopies, findCopies } from './align.js';
import { combine, opensWithOthers, statesLicense } from './combine.js';
import { OWN_EXCEPTION } from './copyleft.js';
import { isHarmlessSentence } from './harmless.js';
import { isCommon, type LicenseSet, shortlist, textOf } from './library.js';
import { withoutBuildSettings } from './manifest.js';
import { withoutMarkup } from './markup.js';
import { setsPartApart } from './other-terms.js';
import { LONGEST_QUOTE, MOST_QUOTES, quotesOf, rangeOf, sentencesAround } from './quotes.js';
import { readSentences, wordsOutside } from './remainder.js';
import { withoutRtf } from './rtf.js';
import { isCopyrightLine, type Sentence } from './sentence.js';
import { TracedText } from './traced-text.js';
import { unreadWords } from './unread-words.js';
import { indexTrigrams, type Range, spell, type Word, wordsOf } from './words.js';

const SPDX_TAG = /SPDX-License-Identifier:[ \t]*([\w.+:() \t-]*)/gi;
/** Room for the copyright lines of a 1 MiB file of third-party notices. */
const MOST_WORDS_OUTSIDE = 20_000;

/** A judgement, and what a model's answer is checked against. */
export interface Examination extends Judgement {
  /** The licenses whose text is there, whole or altered. */
  copied: string[];
  altered: string[];
  /** The sentences that name a license, as `spell` writes them. */
  statements: string[];
  isLegible: boolean;
  /** Whether its licenses are all other parties', or a part is under terms that it does not give. */
  lacksTerms: boolean;
  /** False when the hint had no room for all that stood in the way. */
  isQuotedWhole: boolean;
}

/** The SPDX expression of a license file, notice or page, or null when none safely applies. */
export function identifyText(text: string): string | null {
  return read(prepare(text)).expression;
}

export function judgeText(text: string): Judgement {
  const { expression, hint } = examineText(text);
  return { expression, hint };
}

export function examineText(text: string): Examination {
  const prepared = prepare(text);
  const { words, trigrams, prose, tags } = prepared;
  const { expression, copies: whole } = read(prepared);
  if (expression !== null) {
    const copied = whole.map(({ id }) => id);
    return {
      expression,
      hint: null,
      copied,
      altered: [],
      statements: [],
      isLegible: true,
      lacksTerms: false,
      isQuotedWhole: true,
    };
  }
  const resembled = shortlist(trigrams, 'all')
    .flatMap((template) => findAlteredCopies(words, trigrams, template))
    .filter(({ start, end }) => !whole.some((copy) => copy.start < end && start < copy.end));
  const altered = bestCopies(resembled, words.length, (copy) => copy.score + (isCommon(copy.id) ? 10 : 0));
  const all = [...whole, ...altered].sort((left, right) => left.start - right.start);
  const copies = withoutImpliedGpl(all);
  const { sentences, doubtful, unread, isTooLong } = readRest(prepared, all);
  const naming = sentences.filter(({ mentions }) => mentions.length > 0);
  const changed = altered.flatMap(({ alterations }) => alterations).slice(0, MOST_QUOTES);
  const obstacles = [...changed.map((range) => sentencesAround(words, range)), ...doubtful.map((each) => each.words)];
  // With nothing else in the way, it is the names that do not add up.
  const isClear = obstacles.length + unread.length + prepared.unknownTags.length === 0;
  const ranges = [
    ...(isClear ? naming.map((each) => each.words) : obstacles)
      .slice(0, MOST_QUOTES)
      .map((sentence) => prose.trace(rangeOf(sentence, prose.text))),
    ...unread,
    ...prepared.unknownTags,
  ];
  // In a copyright line, MIT is a university.
  const named = naming
    .filter((each) => statesLicense(each) || !isCopyrightLine(each))
    .flatMap(({ mentions }) => mentions.filter(({ kind }) => kind !== 'family'));
  const found = [...new Set([...tags.flatMap(licenseIds), ...[...copies, ...named].map(({ id }) => id)])];
  const unexplained = quotesOf(prepared.text, ranges);
  return {
    expression,
    hint: { found, unexplained },
    copied: copies.map(({ id }) => id),
    altered: altered.map(({ id }) => id),
    statements: naming.map((sentence) => spell(sentence.words)),
    isLegible: unread.length === 0,
    lacksTerms: (tags.length === 0 && opensWithOthers(sentences)) || doubtful.some(setsPartApart),
    isQuotedWhole:
      !isTooLong && ranges.length < MOST_QUOTES && unexplained.every(({ length }) => length < LONGEST_QUOTE - 10),
  };
}

interface Prepared {
  /** What hints quote from. */
  text: string;
  /** Without markup. */
  written: TracedText;
  /** Also normalised, and without SPDX tags. */
  prose: TracedText;
  tags: string[];
  unknownTags: Range[];
  words: Word[];
  trigrams: Map<number, number[]>;
}

/** What lies outside the copies of licenses. */
interface Rest {
  sentences: Sentence[];
  doubtful: Sentence[];
  unread: Range[];
  isTooLong: boolean;
}

function prepare(given: string): Prepared {
  const text = withoutRtf(given);
  const written = withoutMarkup(withoutBuildSettings(new TracedText(text)));
  const plain = written.replace(/[a-z]?\P{ASCII}+/giu, ([letters]) => letters.normalize('NFKC'));
  const declared = Array.from(plain.text.matchAll(SPDX_TAG), (match) => ({
    expression: normalizeExpression(match[1]!.replace(/ --$/, '')),
    range: { start: match.index, end: match.index + match[0].length },
  }));
  const tags = [...new Set(declared.flatMap(({ expression }) => expression ?? []))];
  const unknownTags = declared
    .filter(({ expression }) => expression === null)
    .slice(0, MOST_QUOTES)
    .map(({ range }) => plain.trace(range));
  const prose = plain.replace(SPDX_TAG, '\n\n');
  const words = wordsOf(prose.text);
  return { text, written, prose, tags, unknownTags, words, trigrams: indexTrigrams(words) };
}

/** Names a text whose every word is part of a known license or of a sentence that leaves it unchanged. */
function read(prepared: Prepared): { expression: string | null; copies: Copy[] } {
  const { words, trigrams, tags, unknownTags } = prepared;
  const readWith = (set: LicenseSet): ReturnType<typeof read> => {
    const found = shortlist(trigrams, set).flatMap((template) => findCopies(words, trigrams, template));
    const copies = bestCopies(
      found.filter((copy) => hasItsHolder(copy, words)),
      words.length,
      reachOf,
    );
    const { sentences, doubtful, unread, isTooLong } = readRest(prepared, copies);
    const isClear = !isTooLong && unknownTags.length + doubtful.length + unread.length === 0;
    return { expression: isClear ? combine(withoutImpliedGpl(copies), sentences, tags) : null, copies };
  };
  const common = readWith('common');
  // What reads as the author's own exception may be the text of a listed one.
  if (common.expression !== null && !common.expression.includes(OWN_EXCEPTION)) return common;
  const all = readWith('all');
  return all.expression === null && common.expression !== null ? common : all;
}

function readRest({ words, written }: Prepared, copies: Copy[]): Rest {
  const outside = wordsOutside(words, copies);
  const sentences = readSentences(outside.slice(0, MOST_WORDS_OUTSIDE), copies);
  return {
    sentences,
    doubtful: sentences.filter((sentence) => !isHarmlessSentence(sentence)),
    unread: unreadLines(written.text, copies).slice(0, MOST_QUOTES).map(written.trace),
    isTooLong: outside.length > MOST_WORDS_OUTSIDE,
  };
}

/** The lines with words that cannot be read. A few listed licenses, such as MulanPSL, are themselves in another script. */
function unreadLines(text: string, copies: Copy[]): Range[] {
  // Before normalising, which turns the symbols of garbled text into digits and accents.
  const lines = [...text.matchAll(/[^\n]+/g)].filter(([line]) => unreadWords(line).length > 0);
  if (lines.length === 0) return [];
  const ids = [...new Set(copies.map(({ id }) => id))];
  const listed = new Set(ids.flatMap((id) => unreadWords(withoutMarkup(new TracedText(textOf(id))).text)));
  return lines
    .filter(([line]) => !unreadWords(line).every((word) => listed.has(word)))
    .map(({ 0: line, index }) => ({ start: index, end: index + line.length }));
}

/** Where licenses match the same words, the highest in rank wins, then the closest. The result is in the text's order. */
function bestCopies<T extends Copy>(copies: T[], length: number, rankOf: (copy: T) => number): T[] {
  const taken = new Uint8Array(length);
  const best: T[] = [];
  for (const copy of copies.toSorted((left, right) => rankOf(right) - rankOf(left) || right.score - left.score)) {
    if (taken.subarray(copy.start, copy.end).includes(1)) continue;
    taken.fill(1, copy.start, copy.end);
    best.push(copy);
  }
  return best.sort((left, right) => left.start - right.start);
}

/** Holders may vary, but this id is BSD-4-Clause as one holder gave it, who has since waived a clause. */
function hasItsHolder({ id, start, end }: Copy, words: Word[]): boolean {
  return id !== 'BSD-4-Clause-UC' || words.slice(start, end).some((word) => word.text === 'california');
}

/** A rare license must explain more of the text than a common one does to be preferred. */
const reachOf = (copy: Copy): number => copy.end - copy.start + (isCommon(copy.id) ? 3 : 0);

/** LGPL 3 is a supplement to GPL 3, and is shipped with it. */
function withoutImpliedGpl(copies: Copy[]): Copy[] {
  const hasLesser = copies.some((copy) => copy.id === 'LGPL-3.0-only');
  return copies.filter((copy) => !hasLesser || copy.id !== 'GPL-3.0-only');
}
