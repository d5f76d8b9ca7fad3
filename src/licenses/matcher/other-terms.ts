import type { Sentence } from './sentence.js';
import { isEnglishWord } from './english.js';
import { isFamiliar } from './vocabulary.js';
import { isCapitalized, isNumber, spell, type Word } from './words.js';

const PUTS_UNDER_TERMS = /\b(?:under|subject to|governed by|covered by)\b/;
const POINTS_AT_THESE_TERMS =
  /\b(?:following|follows|below|above|either|both|same|under one or more)\b|\b(?:the|this|that) (?:aforementioned )?license\b/;
const LEADS_TO_TEXT = new RegExp(
  '^(?:(?!license )\\S+ ){1,6}license (?:text )?' +
    '(?:follows|(?:is|can be) (?:as follows' +
    '|(?:(?:provided|included|reproduced|found|given|shown|copied) )?below))$',
);
const LONGEST_TITLE = 8;
const TERMS = '(?:licenses?|licensing|terms|conditions|agreements?)';
const APART = '(?:own|separate|different|distinct|another|special|dedicated|alternate|independent)';
/** A word for terms, near one that sets them apart from these. */
const OTHER_TERMS = new RegExp(
  `\\b(?:${[
    `${APART} (?:\\S+ ){0,2}${TERMS}|(?<!or )other ${TERMS}`,
    `(?:${TERMS}|licensed) (?:\\S+ ){0,6}?(?:separate(?:ly)?|differ\\w*|independently|elsewhere|other than|(?:its|their) own)`,
    '(?:separately|differently|independently) licensed',
    `(?:not|\\S+n['’]t) (?:\\S+ )?(?:covered|licensed|under|apply|cover|extend)`,
  ].join('|')})\\b`,
);
const EDITION = /\b(?:pro|professional|enterprise|premium|plus|ultimate|business|ee|editions?|tiers?|add ?ons?)\b/;
/** Other parties' work at large, which nearly every package has, as against one part that the author points out. */
const OTHERS_AT_LARGE = new RegExp(
  '\\b(?:(?:(?:third|3 rd) ?party|other|external(?:ly maintained)?|upstream|open source) (?:\\S+ ){0,2}?' +
    '(?:software|code|content|material|(?:librarie|component|project|package|tool|resource|asset|work|material|file|notice)s)' +
    '|third parties|dependencies|subcomponents|respective)\\b',
);
const EVERY_PART =
  /\beach (?:dependency|third party|of (?:which|these|them)|with|under|has)\b|^(?:if|where|when) (?:an?|any)\b/;

const REFERS_BACK = new RegExp(
  '^(?:these|those|such|each) (?:component|librar|package|project)\\w* (?:(?!not )\\S+ ){1,3}(?:its|their) ' +
    '(?:own|respective)(?: licenses?| terms)+$',
);

/** Whether "these libraries" would mean other parties' work at large from this sentence on. */
export const leavesOthersInView = (spelled: string, wereInView: boolean): boolean =>
  !EDITION.test(spelled) &&
  !/\bour\b/.test(spelled) &&
  (wereInView || /\b(?:(?:third|3 rd) ?party|dependencies)\b/.test(spelled));

export const refersToOthers = ({ words, hasOthersInView }: Sentence): boolean =>
  hasOthersInView && REFERS_BACK.test(spell(words));

/** Whether a sentence says that a part has other terms, and neither names them nor leads on to their text. */
export function setsPartApart(sentence: Sentence): boolean {
  const { words, own, mentions, precedesCopy } = sentence;
  const spelled = spell(own);
  const statement = OTHER_TERMS.exec(spelled);
  if (EDITION.test(spelled) && (statement || (/\bsee\b/.test(spelled) && mentions.length === 0))) return true;
  if (!statement || EVERY_PART.test(spell(words)) || refersToOthers(sentence)) return false;
  if (OTHERS_AT_LARGE.test(spell(words)) && !/\bits own\b/.test(spelled)) return false;
  if (precedesCopy && (/\b(?:below|follow\w*)\b/.test(spelled) || words.at(-1)!.precedesColon)) return false;
  const at = own[spelled.slice(0, statement.index).split(' ').length - 1]!.position;
  const isNamed = mentions.some(({ words: [name] }) => name!.position > at);
  return !isNamed || /\b(?:than|from|not)\b|n['’]t\b/.test(spelled.slice(statement.index));
}

/** Whether a sentence puts something under terms that it does not name. */
export function pointsAtOtherTerms({ words, own, mentions }: Sentence): boolean {
  const spelled = spell(words).replace('possible under law', '');
  if (/\b(?:other|more|separate|different) (?:terms|conditions|licenses?)\b/.test(spell(own))) return true;
  return mentions.length === 0 && PUTS_UNDER_TERMS.test(spelled) && !POINTS_AT_THESE_TERMS.test(spelled);
}

/** Whether a sentence names terms that are no known license: "under the Example License", "the Example Terms". */
export function namesOtherTerms(sentence: Sentence): boolean {
  const { words, own, mentions } = sentence;
  const isOwn = new Set(own);
  return words.some((word, index) => {
    if (!isOwn.has(word) || isFamiliar(word) || isNumber(word) || isPlainWord(word)) return false;
    if (mentions.length === 0 && spell(words.slice(Math.max(0, index - 2), index)) === 'following license') return true;
    const after = isOwn.has(words[index + 1]!) ? spell(words.slice(index + 1, index + 3)) : '';
    // Part of a path.
    if (word.isJoined && words[index + 1]?.isJoined) return false;
    if (after === 'public license') return true;
    if (/^license\b/.test(after)) return !isProjectTitle(sentence);
    return /^(?:terms|conditions|policy|agreement)\b/.test(after);
  });
}

/** In "whatever license" and "separate terms", it is no name that comes first. */
const PLAIN_WORD = new RegExp(
  '^(?:whatever|which|whose|own|separate|different|aforementioned|compatible|dependency|upstream|above' +
    '|appropriate|associated|current|existing|additional|its|their|those|applicable|actual|new|whole|complete)$',
);
const isPlainWord = (word: Word): boolean => PLAIN_WORD.test(word.text);

/**
 * "Example License" may be the license of the project Example, or a license called Example. It is taken for the first
 * when it heads a third party's license, when the text names Example elsewhere, or when Example is spelled as an identifier.
 */
function isProjectTitle(sentence: Sentence): boolean {
  const { words, own, mentions, followsLicense, precedesCopy, isThirdParty, namesInText } = sentence;
  if (precedesCopy && (isThirdParty || followsLicense)) return isHeading(words) || LEADS_TO_TEXT.test(spell(words));
  if (!isHeading(words)) return false;
  // "Example License (MIT)" says which license it is.
  if (mentions.length > 0) {
    const before = own.filter((word) => word.position < mentions[0]!.words[0]!.position);
    return before.at(-1)?.text === 'license' && own.slice(before.length).every((word) => word.text === 'license');
  }
  const isIdentifier = (word: Word, index: number): boolean =>
    /\p{Ll}\p{Lu}/u.test(word.raw) || (!isEnglishWord(word) && (word.isJoined || !!own[index + 1]?.isJoined));
  const isKnown = (word: Word, index: number): boolean =>
    isFamiliar(word) ||
    isNumber(word) ||
    namesInText.has(word.text) ||
    isIdentifier(word, index) ||
    word.text === 'agreement';
  return (precedesCopy || !followsLicense) && own.every(isKnown);
}

const isHeading = (words: Word[]): boolean =>
  !words.at(-1)!.endsStatement &&
  (words.length <= 3 ||
    (words.length <= LONGEST_TITLE &&
      words.every((word) => isCapitalized(word) || isNumber(word) || isFamiliar(word)) &&
      !/\b(?:under|see|is|are)\b/.test(spell(words))));
