import { limitsItsAudience } from './audience.js';
import { BINDS_OR_BRANDS, mayBind } from './binding.js';
import { hasRunOfSyllables, isEnglish, isEnglishWord, isUnknownName } from './english.js';
import { namesAnAudience } from './holder.js';
import { namesOtherTerms, setsPartApart } from './other-terms.js';
import { isListOfHolders, LONGEST_SENTENCE, partOf, type Sentence } from './sentence.js';
import {
  defersToLicense,
  introducesNextCopy,
  isAboutContributions,
  isAboutOtherParties,
  isCourtesy,
  isHistory,
  reassures,
  repeatsNoticeDuty,
} from './topics.js';
import {
  CREDITS,
  isCommonInNames,
  isCompanyForm,
  isFamiliar,
  joinsName,
  narrows,
  qualifies,
  restricts,
} from './vocabulary.js';
import { isCapitalized, isNumber, LINK, spell, splitBefore, type Word } from './words.js';

/** Entries of a site's menus that would be limits in a sentence. */
const MENU_ENTRY = new RegExp(
  '^(?:pricing|buy(?: now)?|sponsors?|customers|members|(?:contact )?sales|demo|terms(?: of (?:use|service))?' +
    '|(?:privacy|cookie) policy|contact(?: us)?|register|donate|(?:all )?licenses|user guide)(?: @)?$',
);
/** Limits made of words that are harmless one by one. */
const LIMITING_PHRASE = new RegExp(
  `\\b(?:${[
    // Other terms, and the names that vendors give them.
    'software license terms|source available|(?<!open )source license',
    '(?:community|developer|individual|team|site|product|binary|year) license|license keys?|open core',
    '(?:community|developer|individual|team|pro|lite|free|basic|business|home) edition',
    // Limits in time, version or number.
    '(?:later|next|other) versions? (?:is|are|has|have)|(?:versions?|releases?) (?:after|before|above|from)',
    'change date|(?:begins|starts|ends) (?:in|on|after)',
    '(?:\\d{1,3}|one|single|two|three|five|ten|per) (?:server|developer|user|seat|site|machine|device|cpu|year)s?',
    // Duties, and claims on what the licensee makes.
    '(?:as|so) long as|provid(?:ed|ing) (?:that|you)|on condition|in (?:return|exchange)|(?:is|are) expected',
    '(?:has|have|ought) to|reverse engineer\\w*|hands off|keep(?:ing)? (?:\\S+ )?out|in house|(?:is|are) (?:ours|mine)',
    '(?:(?:derived|derivative) works?|forks|any fork) (?:is|are|becomes?|go|goes|belongs?)',
    '(?:conditions?|clauses?|terms?) added|added (?:conditions?|clauses?|terms?)',
    // A grant taken back.
    '(?:rights?|license) (?:is|are) (?:retained|owned)|disclaims? (?:this|the|any) (?:above )?(?:license|grant)',
    '(?:above|below|license) is (?:an? )?(?:sample|example|placeholder|draft)',
  ].join('|')})\\b`,
);
/** As a statement, these words are more than the end of a copyright line. */
const WITHHOLDS = /\b(?:is|are|remains?|under) all rights reserved\b/;
const ADDRESSES_THE_READER =
  /\b(?:you|your|anyone|users?|who|permi\w+|allow\w*|grant\w*|free|may|ask|contact|send|register)\b/;
const FINITE_VERB = /\b(?:is|are|was|were|has|have|may|must|shall|can|cannot|agree|retain|thanks?|uses|includes)\b/;
/** A subject of its own and a verb, unlike "which is" or "and may be". */
const MAIN_CLAUSE = new RegExp(
  "^(?:(?!(?:which|that|whose|who|each|all|it|they|these|is|are|may|and)\\b)\\S+ ){1,5}(?:is|are|may|must|shall|can|cannot|\\S+n['’]t)\\b",
);
/** What a sentence may be about, in the grammar of a term, and still leave the use of the software alone. */
const HARMLESS_TOPICS = [
  isAboutOtherParties,
  introducesNextCopy,
  isAboutContributions,
  isCourtesy,
  isHistory,
  repeatsNoticeDuty,
  defersToLicense,
];

/**
 * Whether a sentence leaves the license beside it unchanged: it can be read, and it neither grants, restricts nor
 * conditions the use of the software.
 */
export function isHarmlessSentence(sentence: Sentence): boolean {
  const { words, own } = sentence;
  if (words.length > LONGEST_SENTENCE) return false;
  if (sentence.aside) return true;
  if (WITHHOLDS.test(spell(words))) return false;
  if (own.length === 0 || reassures(sentence)) return true;
  if (MENU_ENTRY.test(spell(words)) && !words.at(-1)!.endsStatement) return true;
  const said = own.filter((word, index) => !isPartOfName(sentence, word, own[index + 1]));
  if (said.some(restricts) || namesOtherTerms(sentence) || !isLegible(sentence)) return false;
  if (LIMITING_PHRASE.test(spell(own)) || setsPartApart(sentence)) return false;
  if (!mayBind(sentence, said)) return true;
  if (!describesThirdParty(sentence, said) && !HARMLESS_TOPICS.some((test) => test(sentence))) return false;
  // A topic excuses its own clause, and no other.
  const clauses = splitBefore(words, (_word, index) => opensMainClause(words, index));
  return clauses.length === 1 || clauses.every((clause) => isHarmlessSentence(partOf(sentence, clause)));
}

function opensMainClause(words: Word[], index: number): boolean {
  const { text, followsPause } = words[index]!;
  const isLinked = /^(?:and|but|so|yet|while|whereas|though|although|because)$/.test(text);
  if (!isLinked && !followsPause) return false;
  return (
    (words[index - 1]?.precedesColon || FINITE_VERB.test(spell(words.slice(0, index)))) &&
    MAIN_CLAUSE.test(spell(words.slice(index + Number(isLinked), index + 8)))
  );
}

/** Among third-party notices, a sentence that names a license, a link or a source may tell any story that is not for the reader. */
function describesThirdParty(sentence: Sentence, said: Word[]): boolean {
  const { own, mentions, isThirdParty } = sentence;
  const hasLink = own.some((word) => word.text === LINK);
  const introducesCopy = sentence.precedesCopy && CREDITS.test(spell(own));
  if (!isThirdParty || !(mentions.length > 0 || hasLink || introducesCopy)) return false;
  if (said.some((word) => narrows(word) || BINDS_OR_BRANDS.test(word.text)) || ADDRESSES_THE_READER.test(spell(own)))
    return false;
  const qualifiesName = (word: Word): boolean =>
    qualifies(word) && mentions.some(({ words }) => Math.abs(words[0]!.position - word.position) <= 2);
  if (said.some(qualifiesName)) return false;
  if (
    mentions.length === 0 &&
    hasLink &&
    /\b(?:subject|terms|governed|conditions|licensed|modified|custom)\b/.test(spell(own))
  )
    return false;
  return !limitsItsAudience(sentence) && !namesAnAudience(own);
}

function isLegible(sentence: Sentence): boolean {
  if (hasRunOfSyllables(sentence.own)) return false;
  if (!isListOfHolders(sentence)) return isEnglish(sentence) && !isUnknownName(sentence);
  const isHandle = (word: Word): boolean =>
    !isCapitalized(word) && !isNumber(word) && !word.isJoined && !joinsName(word) && !isEnglishWord(word);
  // The first holder may be written in small letters, or be a foreign company. A phrase after that is no name.
  const { own } = sentence;
  const first = own.findIndex((word) => !isFamiliar(word) && !isNumber(word));
  const end = own.findIndex((word, index) => index > first && (word.followsPause || isCompanyForm(word)));
  const holderEnd = own[end] && isCompanyForm(own[end]) ? end : first + 1;
  const isPhrase = (word: Word, index: number): boolean =>
    index > holderEnd &&
    !word.followsPause &&
    isHandle(word) &&
    !isEnglishWord(own[index - 1]!) &&
    !joinsName(own[index - 1]!);
  // A list may have any number of user names, each set off by itself.
  const isInRun = (word: Word, index: number): boolean =>
    isHandle(word) && !(word.followsPause && (own[index + 1]?.followsPause ?? true));
  return own.filter(isInRun).length <= 3 && !own.some(isPhrase);
}

/** A limiting word in another sense: "May 2020", "Copyright 2020 Example Limited", "System.Private.Uri". */
function isPartOfName(sentence: Sentence, word: Word, next: Word | undefined): boolean {
  if (word.raw === 'May' && next && isNumber(next)) return true;
  if (sentence.isThirdParty && isCapitalized(word) && word.isJoined && next?.isJoined && !restricts(word)) return true;
  const startsHandle =
    !!next && isNumber(next) && next.offset === word.offset + word.raw.length && !isCapitalized(word);
  if (startsHandle && !restricts(word) && isListOfHolders(sentence)) return true;
  return (
    (isCommonInNames(word) || qualifies(word)) && (isCapitalized(word) || word.isJoined) && isListOfHolders(sentence)
  );
}
