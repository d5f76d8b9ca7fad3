import type { Mention } from './names.js';
import {
  concernsTerms,
  isAboutLiability,
  isDescriptive,
  isDisclaimerWord,
  isFamiliar,
  isLimiting,
} from './vocabulary.js';
import { isCapitalized, isNumber, LINK, spell, type Word } from './words.js';

/** A sentence outside any license's own text. */
export interface Sentence {
  words: Word[];
  /** Its words that are neither a stock phrase nor a license's name. */
  own: Word[];
  mentions: Mention[];
  followsLicense: boolean;
  /** Whether it follows a heading for third-party notices. */
  isThirdParty: boolean;
}

const COPYRIGHT_LINE = /^(?:\S+ ){0,4}?(?:copyright|c \d{4})(?! notice)(?: |$)|^\d{4} /;
/** Entries of a site's menus that would be limits in a sentence. */
const MENU_ENTRY = new RegExp(
  '^(?:pricing|buy(?: now)?|sponsors?|customers|members|(?:contact )?sales|demo|terms(?: of (?:use|service))?' +
    '|(?:privacy|cookie) policy|contact(?: us)?|register|donate|(?:all )?licenses|user guide)(?: @)?$',
);
/** Limits made of words that are harmless one by one. */
const LIMITING_PHRASE = new RegExp(
  '\\b(?:(?:other|more|separate|different) (?:terms|conditions|licenses?)|source available|(?<!open )source license' +
    '|(?:has|have) to|change date|(?:begins|starts|ends) (?:in|on|after))\\b',
);
const PUTS_UNDER_TERMS = /\b(?:under|subject to|governed by|covered by)\b/;
const POINTS_AT_THESE_TERMS =
  /\b(?:following|follows|below|above|either|both|same|under one or more)\b|\b(?:the|this|that) license\b/;
const TAKES_AN_AUDIENCE = /^(?:is|are|licensed|available|applies|apply|provided|released|free|license|terms)$/;
const DETERMINER = /^(?:the|an?|all|any|this|these)$/;
const NOT_AN_AUDIENCE = new RegExp(
  '^(?:you|it|more|full|details?|information|complete|exact|licenses?|terms|conditions|free|copy|@' +
    '|files?|parts|software|project|code)$',
);
const ADDRESSES_THE_READER = /\b(?:you|your|anyone|users?|who|those|permi\w+|allow\w*|grant\w*|free|appl(?:y|ies))\b/;
const OTHER_SCRIPT = /[^\p{Script=Latin}\p{Script=Common}\p{Script=Inherited}]/u;
const LONGEST_LABEL = 8;
const LONGEST_SENTENCE = 300;

export const isCopyrightLine = (sentence: Sentence): boolean => COPYRIGHT_LINE.test(spell(sentence.words));

/** Whether a sentence surely leaves the license beside it unchanged. What is not understood is not harmless. */
export function isHarmlessSentence(sentence: Sentence): boolean {
  const { words, own, isThirdParty } = sentence;
  if (words.length > LONGEST_SENTENCE) return false;
  if (own.length === 0) return true;
  if (MENU_ENTRY.test(spell(words)) && !words.at(-1)!.endsStatement) return true;
  if (own.some((word, index) => isLimiting(word) && !isInnocent(sentence, word, own[index + 1]))) return false;
  if (LIMITING_PHRASE.test(spell(own)) || invokesOtherTerms(sentence)) return false;
  if (!isThirdParty && limitsItsAudience(sentence)) return false;

  const strange = unfamiliarWords(sentence);
  if (strange.length === 0) return true;
  const isAboutTerms = own.some(concernsTerms);
  if (isCopyrightLine(sentence) && !isAboutTerms) return countOf(strange) <= 3;
  if (strange.some((word) => OTHER_SCRIPT.test(word.text))) return false;
  if (isThirdParty && isEnglish(words) && !ADDRESSES_THE_READER.test(spell(own))) return true;
  if (strange.some(concernsTerms)) return false;
  if (isAboutTerms) return namesItsSubject(sentence, strange);
  if (own.some(isDescriptive) && countOf(strange) <= 1) return true;
  return isLabel(words, strange) || (isEnglish(words) && isDescription(sentence, strange));
}

/** Words that are neither familiar nor names. Capitals mark a name only where the sentence also has small letters. */
function unfamiliarWords(sentence: Sentence): Word[] {
  const { words, own, mentions } = sentence;
  const isDisclaimer = words.some(isAboutLiability);
  const isShouted = words.length > 2 && words.filter((word) => /\p{Ll}/u.test(word.raw)).length < words.length / 4;
  const hasNames = !isShouted || isCopyrightLine(sentence);
  return own.filter((word) => {
    if (isFamiliar(word) || isNumber(word) || (isDisclaimer && isDisclaimerWord(word))) return false;
    if (concernsTerms(word)) return !(mentions.length > 0 && /^use[ds]$/.test(word.text));
    return !(hasNames && /\p{Lu}/u.test(word.raw));
  });
}

const isProperName = (word: Word): boolean => isCapitalized(word) && !isFamiliar(word);
/** An identifier such as `left-pad` counts once. */
const countOf = (words: Word[]): number => words.filter((word) => !word.isJoined).length;
const isHeading = (words: Word[]): boolean =>
  !words.at(-1)!.endsStatement && (words.length <= 3 || (words.length <= LONGEST_LABEL && words.every(isCapitalized)));
const isEnglish = (words: Word[]): boolean => words.filter(isFamiliar).length >= words.length / 3;

/** The unfamiliar words are a project's name, or say where it came from, ahead of the license's name. */
function namesItsSubject({ words, own, mentions }: Sentence, strange: Word[]): boolean {
  const verb = words.findIndex((word) => /^(?:is|are)$/.test(word.text));
  if (verb <= 6 && countOf(strange) <= 2 && strange.every((word) => words.indexOf(word) < verb)) return true;
  const credit = own.find(isDescriptive);
  const name = mentions[0]?.words[0];
  return !!credit && !!name && strange.every(({ position }) => position > credit.position && position < name.position);
}

/** A heading or menu entry: a few words that stand alone and hardly make a statement. */
function isLabel(words: Word[], strange: Word[]): boolean {
  if (words.length > LONGEST_LABEL || words.at(-1)!.endsStatement) return false;
  return strange.every((word) => /^[a-z]+$/.test(word.text)) && countOf(strange) <= (words.some(isFamiliar) ? 2 : 1);
}

/** A credit, a pointer to a page, or a line that says what the work is. */
function isDescription({ words, own }: Sentence, strange: Word[]): boolean {
  if (own.some(isDescriptive) || /^(?:\S+ ){1,3}is an? |^an? (?!.*\b(?:is|are)\b)/.test(spell(words))) return true;
  if (strange.length <= 2 && words.some((word) => word.text === LINK)) return true;
  return !words.at(-1)!.endsStatement && /^(?:\S+ ){1,3}an? /.test(spell(words));
}

/** "Licensed under the Example License", "MIT and the Example Terms". */
function invokesOtherTerms({ words, own, mentions, followsLicense, isThirdParty }: Sentence): boolean {
  const spelled = spell(words);
  if (mentions.length === 0 && PUTS_UNDER_TERMS.test(spelled) && !POINTS_AT_THESE_TERMS.test(spelled)) return true;
  const isTitle = mentions.length === 0 && isHeading(words) && (!followsLicense || isThirdParty);
  const isOwn = new Set(own);
  return words.some((word, index) => {
    if (!isOwn.has(word) || isFamiliar(word) || isNumber(word)) return false;
    const after = isOwn.has(words[index + 1]!) ? spell(words.slice(index + 1, index + 3)) : '';
    if (/^(?:public )?license\b/.test(after)) return !isTitle;
    return /^(?:terms|conditions|policy|agreement)\b/.test(after);
  });
}

/** "Licensed to Example Ltd", "free for open source projects", "MIT from 2030". */
function limitsItsAudience(sentence: Sentence): boolean {
  const { own, words, mentions } = sentence;
  if (mentions.length === 0 && /^license for /.test(spell(words)) && !words.at(-1)!.endsStatement) return false;
  const name = mentions[0]?.words[0]?.position ?? Infinity;
  return own.some((word, index) => {
    if (!/^(?:for|to|in|from|through)$/.test(word.text)) return false;
    const follower = own.slice(index + 1, index + 4).find((next) => !DETERMINER.test(next.text));
    if (!follower || follower.position > word.position + 3 || NOT_AN_AUDIENCE.test(follower.text)) return false;
    const isPlaceOrYear = /^\d{4}$/.test(follower.text) || (word.text === 'in' && isProperName(follower));
    if (!/^(?:for|to)$/.test(word.text) && (!isPlaceOrYear || isCopyrightLine(sentence))) return false;
    const opensStatement = index === 0 && (mentions.length > 0 || words.length <= 5);
    return word.position > name || opensStatement || TAKES_AN_AUDIENCE.test(own[index - 1]?.text ?? '');
  });
}

/** A limiting word in another sense: "May 2020", "Copyright 2020 Example Limited", "if" in a third party's story. */
function isInnocent(sentence: Sentence, word: Word, next: Word | undefined): boolean {
  if (word.raw === 'May' && next && isNumber(next)) return true;
  if (sentence.isThirdParty && /^(?:if|when|while)$/.test(word.text)) return true;
  const isCommonInNames = /^(?:may|limited|government|members?|day|ban|pas|kun|nie|require|custom|secret)$/.test(
    word.text,
  );
  return (
    isCommonInNames &&
    (isCapitalized(word) || word.isJoined) &&
    isCopyrightLine(sentence) &&
    !sentence.own.some(concernsTerms)
  );
}
