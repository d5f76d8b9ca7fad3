import { licenseIds, normalizeExpression } from '../expression.js';
import type { Copy } from './align.js';
import { COMMERCIAL, isCopyleft, OWN_EXCEPTION } from './copyleft.js';
import { versionOf, type Mention } from './names.js';
import { isCopyrightLine, type Sentence } from './sentence.js';
import { CREDITS, isFamiliar } from './vocabulary.js';
import { isCapitalized, isNumber, LINK, spell, type Word } from './words.js';

const STATES_LICENSE = /\b(?:licen[sc]\w+|under|terms)\b/;
const HAS_SEVERAL = /\b(?:dual|dually|multi|tri|triple) licens/;
const OFFERS_CHOICE = new RegExp(
  '\\b(?:dual|dually|(?:multi|tri|triple) licens\\w+|alternatively|either (?:of|license|one)|under either|whichever|choice of' +
    '|(?:your|their|the \\S+) (?:option|choice|discretion|choosing)|choose|pick|select|(?:one|any) of (?:the following|these|the two))\\b',
);
/** Ahead of every license, this says that the one that follows may be another party's. */
const INTRODUCES_OTHERS =
  /\b(?:third|3 rd) ?party\b|\b(?:includes|contains|uses|incorporates|bundles|portions|parts)\b.* (?:following|follows|below)\b/;
const COVERS_A_PART = new RegExp(
  '^(?:(?:the|this|all|our|its) )?(?:documentation|docs|samples?|examples?|tests?|portions?|parts?|some|website|' +
    'site|page|content|logo|icons?|fonts?|theme)\\b' +
    '|\\b(?:based on|derived from|adapted from|fork of|includes?|contains?|uses|was|were)\\b.* under\\b',
);
const NAMES_A_PART =
  /^(?:portions?|parts?|some|code|documentation|content|files?|based|derived|includes|contains|original)$/;
/** Room for a title and copyright lines. */
const LONGEST_HEAD = 30;
const PERMISSIVE = /^(?:MIT|ISC|Zlib|0BSD|BSD-[23]-Clause|Apache-2\.0|MS-PL|Unlicense)$/;
const IS_NOT_BUNDLED = /\b(?:independent of|not (?:used|included|shipped) in)\b/;
/** Room for a link to the license between its name and such a remark. */
const WORDS_OF_A_POINTER = 8;
/** Beyond this, a text without a license's own words is a page that happens to name one. */
const LONGEST_NOTICE = 400;

/** The expression that a text's licenses, statements and SPDX tags add up to; null when they leave it in doubt. */
export function combine(copies: Copy[], sentences: Sentence[], tags: string[]): string | null {
  const isException = (id: string): boolean => !normalizeExpression(id);
  const copied = [...new Set(copies.map((copy) => copy.id))].filter((id) => !isException(id));
  const inWords = sentences.flatMap((sentence) => sentence.mentions.filter(isNamedInWords));
  const named = [...new Set(inWords.map(({ id }) => id))];
  const stating = sentences.filter(statesLicense).map((sentence) => withoutLooseLinks(sentence, copied, named));
  const own = stating.filter((sentence) => !sentence.isThirdParty);
  const thirdPartyAt = sentences.find((sentence) => sentence.isThirdParty)?.words[0]!.position ?? Infinity;
  const ownCopies = copies.filter((copy) => copy.start < thirdPartyAt && !isException(copy.id)).map((copy) => copy.id);

  const main = own.filter((sentence) => !COVERS_A_PART.test(spell(sentence.words)) && !describesItsSubject(sentence));
  if (ownCopies.length + tags.length + idsIn(main).length === 0) return null;
  if (tags.length === 0 && opensWithOthers(sentences)) return null;
  if (copies.length === 0 && sentences.flatMap(({ own, aside }) => (aside ? [] : own)).length > LONGEST_NOTICE)
    return null;

  const unbundled = sentences
    .filter(({ words }) => IS_NOT_BUNDLED.test(spell(words)))
    .map(({ words }) => words[0]!.position);
  const isBundled = ({ words }: Sentence): boolean =>
    !unbundled.some((at) => at >= words[0]!.position && at <= words.at(-1)!.position + WORDS_OF_A_POINTER);
  const borrowed = stating
    .filter((sentence) => sentence.isThirdParty)
    .flatMap((sentence) => idsIn([sentence]).filter((id) => !PERMISSIVE.test(id) || isBundled(sentence)));
  const tagged = [...new Set(tags.flatMap(licenseIds))];
  const found = [...new Set([...ownCopies, ...idsIn(own), ...copied, ...borrowed])];
  const untagged = (ids: string[]): string[] => distinct(ids, found).filter((id) => !tagged.some(isSameLicense(id)));
  const ids = untagged(found);
  const isOfOthers = (sentence: Sentence): boolean =>
    sentence.isThirdParty ||
    [sentence, sentences[sentences.findIndex(({ words }) => words === sentence.words) - 1]].some(
      (each) => each && CREDITS.test(spell(each.words)),
    );
  if (!stating.every((sentence) => familiesAreExact(sentence, [...found, ...tagged], isOfOthers))) return null;

  const ownIds = [...ownCopies, ...idsIn(main)];
  const hasOffer = sentences.some(({ aside }) => aside === 'offer');
  const choice = untagged(offeredChoice(main, hasOffer ? [] : sentences, ownIds));
  if (hasOffer) {
    if (choice.length === 0) choice.push(...untagged(ownIds).filter(isCopyleft));
    if (choice.length === 0 || ownIds.some((id) => !choice.some(isSameLicense(id)))) return null;
    if (choice.length > 1 && offeredChoice(main, [], ownIds).length === 0) return null;
    choice.push(COMMERCIAL);
  }
  const whole = copies.filter(({ id, start }) => start < thirdPartyAt && !isException(id));
  if (choice.length < 2 && tags.length === 0 && standSideBySide(whole, sentences)) return null;
  const leavesChoiceOpen = sentences.some(
    (each) => !each.isThirdParty && (HAS_SEVERAL.test(spell(each.words)) || (ids.length > 1 && offers(each))),
  );
  if (choice.length < 2 && ((leavesChoiceOpen && tags.length === 0) || hasStrayLabel(own, copied))) return null;
  const exceptions = [
    ...copies.map((copy) => copy.id).filter(isException),
    ...sentences.flatMap((sentence) => ofKind('exception', sentence)),
    ...(sentences.some(({ aside }) => aside === 'exception') ? [OWN_EXCEPTION] : []),
  ].filter((id) => !tags.some((tag) => tag.includes(id)));
  return format(tags, ids, choice.length > 1 ? choice : [], [...new Set(exceptions)]);
}

export function opensWithOthers(sentences: Sentence[]): boolean {
  const isAhead = ({ followsLicense, mentions, words }: Sentence): boolean =>
    !followsLicense &&
    mentions.length === 0 &&
    INTRODUCES_OTHERS.test(spell(words)) &&
    !/\b(?:no|not|except|all parts)\b/.test(spell(words));
  return sentences.some(isAhead) && !sentences.filter(statesLicense).some(isAboutTheWhole);
}

/** Two licenses may both apply or be a choice, unless the text names another holder or part for the second. */
function standSideBySide([first, ...others]: Copy[], sentences: Sentence[]): boolean {
  const second = others.find(({ id }) => id !== first!.id);
  if (!first || !second) return false;
  const wordsIn = (start: number, end: number): Word[] =>
    sentences.flatMap(({ own }) => own).filter(({ position }) => position >= start && position < end);
  const ahead = wordsIn(0, first.start);
  if (ahead.length > LONGEST_HEAD) return false;
  const known = new Set(ahead.map(({ text }) => text));
  const isNew = (word: Word): boolean =>
    !known.has(word.text) && !isNumber(word) && (!isFamiliar(word) || NAMES_A_PART.test(word.text));
  return !wordsIn(first.end, second.start).some(isNew) && !ahead.some(({ text }) => NAMES_A_PART.test(text));
}

/** "The client packages in this folder are under MIT" says nothing of the rest. */
function describesItsSubject({ own, mentions }: Sentence): boolean {
  const subject = own.filter((word) => word.position < (mentions[0]?.words[0]!.position ?? 0));
  const isUnusual = (word: Word): boolean =>
    !isFamiliar(word) && !isCapitalized(word) && !isNumber(word) && !word.isJoined;
  return (
    subject.filter(isUnusual).length > 2 ||
    (/\b(?:client|folder|directory|subdirectory)\b/.test(spell(subject)) &&
      !/\b(?:this|root) (?:folder|directory)/.test(spell(subject)))
  );
}

const isAboutTheWhole = ({ words }: Sentence): boolean =>
  /^(?:this (?:software|project|library|program|repository|package)|(?:the )?(?:source )?code) (?:\S+ ){1,3}under\b/.test(
    spell(words),
  );
const ofKind = (kind: Mention['kind'], sentence: Sentence): string[] =>
  sentence.mentions.filter((mention) => mention.kind === kind).map((mention) => mention.id);
const isNamedInWords = ({ kind, words }: Mention): boolean => kind === 'license' && words[0]!.text !== LINK;
const idsIn = (sentences: Sentence[]): string[] => sentences.flatMap((sentence) => ofKind('license', sentence));
const familyOf = (id: string): string => id.replace(/-\d.*/, '');
const isSameLicense = (id: string) => (other: string) => versionOf(id) === versionOf(other);

/** "MIT" and "Apache" also name institutions, so a name counts beside licensing words, or standing nearly alone. */
export function statesLicense(sentence: Sentence): boolean {
  const { words, own, mentions } = sentence;
  if (mentions.length === 0) return false;
  const isUnmistakable = ({ id, words: name }: Mention): boolean =>
    name[0]!.text === LINK || !/^(?:MIT|ISC|Apache|BSD|CC)$/.test(id);
  if (STATES_LICENSE.test(spell(words)) || mentions.some(isUnmistakable)) return true;
  if (words[0] === mentions[0]!.words[0] && isCopyrightLine(sentence)) return true;
  return own.every((word) => word.text === LINK || /^(?:and|or|the|see|for|details)$/.test(word.text));
}

/**
 * People link to any BSD page from any BSD text, and to CC0, which asks nothing, for a license's wording or samples.
 * A path to the system's copy of a license gives way to the version that the text itself names.
 */
function withoutLooseLinks(sentence: Sentence, copied: string[], named: string[]): Sentence {
  const isLoose = ({ id, words }: Mention): boolean => {
    if (words[0]!.text !== LINK) return false;
    if (words[0]!.raw.startsWith('/usr/')) return [...named, ...copied].some((each) => familyOf(each) === familyOf(id));
    if (id === 'CC0-1.0') return copied.length > 0;
    return /^BSD-[23]-Clause$/.test(id) && copied.some((each) => each.startsWith('BSD-'));
  };
  return { ...sentence, mentions: sentence.mentions.filter((mention) => !isLoose(mention)) };
}

/** One id per license. A notice's "or later" outranks the bare text. */
function distinct(ids: string[], found: string[]): string[] {
  const known = new Set(found);
  const chosen = ids.map((id) => (known.has(`${versionOf(id)}-or-later`) ? `${versionOf(id)}-or-later` : id));
  return [...new Set(chosen)];
}

/** "BSD" or "the GPL" must be made exact somewhere in the text. */
function familiesAreExact(sentence: Sentence, ids: string[], isOfOthers: (sentence: Sentence) => boolean): boolean {
  return ofKind('family', sentence).every((family) => {
    return ids.some((id) => id.includes(family)) || (/^(?:BSD|MIT|Apache)$/.test(family) && isOfOthers(sentence));
  });
}

/** The licenses among which the text lets the reader choose. */
function offeredChoice(main: Sentence[], sentences: Sentence[], all: string[]): string[] {
  const naming = main.filter((sentence) => new Set(idsIn([sentence]).map(versionOf)).size > 1);
  const explicit = naming.find((sentence) => offers(sentence) || joinsNamesWithOr(sentence));
  if (explicit) return idsIn([explicit]);
  const isOffered = sentences.some((each) => !each.isThirdParty && (offers(each) || spell(each.words) === 'or'));
  // With more than two, an offer that names none may not reach them all.
  return isOffered && new Set(all.map(versionOf)).size === 2 ? all : [];
}

function offers(sentence: Sentence): boolean {
  const named = new Set(sentence.mentions.flatMap((mention) => mention.words));
  return OFFERS_CHOICE.test(spell(sentence.words.filter((word) => !named.has(word))));
}

function joinsNamesWithOr({ own, mentions }: Sentence): boolean {
  const [first, last] = [mentions[0]!.words[0]!.position, mentions.at(-1)!.words[0]!.position];
  const between = own.filter((word) => word.position > first && word.position < last).map((word) => word.text);
  return between.includes('or') && !between.includes('and');
}

/** A heading or link that names one license over the text of another. */
function hasStrayLabel(own: Sentence[], copied: string[]): boolean {
  const isStatement = (sentence: Sentence): boolean => /\b(?:under|licensed)\b/.test(spell(sentence.words));
  const labels = own.filter((sentence) => !isStatement(sentence));
  const backed = [...new Set([...copied, ...idsIn(own.filter(isStatement))])];
  return backed.length > 0 && idsIn(labels).some((id) => !backed.some(isSameLicense(id)));
}

function format(tags: string[], ids: string[], choice: string[], exceptions: string[]): string | null {
  const takesException = (id: string): boolean =>
    exceptions[0] === OWN_EXCEPTION
      ? isCopyleft(id)
      : (exceptions[0] === 'LLVM-exception' ? /^Apache/ : /^GPL/).test(id);
  if (exceptions.length > 1 || (exceptions.length === 1 && ids.filter(takesException).length !== 1)) return null;
  const term = (id: string): string => (exceptions[0] && takesException(id) ? `${id} WITH ${exceptions[0]}` : id);
  const required = ids.filter((id) => !choice.includes(id)).map(term);
  const parts = [...new Set([...tags, choice.map(term).join(' OR '), ...required])].filter(Boolean);
  const bracketed = parts.map((part) => (parts.length > 1 && part.includes(' OR ') ? `(${part})` : part));
  return normalizeExpression(bracketed.join(' AND '));
}
