import { namesAnAudience } from './holder.js';
import { isCopyrightLine, type Sentence } from './sentence.js';
import { isAboutLiability, isAudience, isDescriptive, isFamiliar, isProperName } from './vocabulary.js';
import { isCapitalized, LINK, spell } from './words.js';

const TAKES_AN_AUDIENCE = /^(?:is|are|licensed|available|applies|apply|provided|released|free|license|terms)$/;
const DETERMINER = /^(?:the|an?|all|any|this|these)$/;
const NOT_AN_AUDIENCE = new RegExp(
  '^(?:you|it|more|full|details?|information|complete|exact|licenses?|terms|conditions|free|copy|@' +
    '|files?|parts|software|project|code|library|package|expand)$',
);

/** Outside the names in a copyright line or credit, an audience is there to narrow the license. */
export function speaksOfAnAudience(sentence: Sentence): boolean {
  const { own, words } = sentence;
  if (namesAnAudience(own)) return true;
  const holdsNames = isCopyrightLine(sentence) || own.some(isDescriptive) || words.some(isAboutLiability);
  const isInAddress =
    !own.some(({ text }) => text === 'are') &&
    own.some((word) => word.text === LINK || /^(?:of|department|institute|inc)$/.test(word.text));
  return !holdsNames && !isInAddress && own.some((word) => isAudience(word) && !/^(?:university|ai)$/.test(word.text));
}

/** "Licensed to Example Ltd", "free for open source projects", "MIT from 2030". */
export function limitsItsAudience(sentence: Sentence): boolean {
  const { own, words, mentions, isThirdParty, followsLicense, precedesCopy } = sentence;
  const isHeading = !words.at(-1)!.endsStatement;
  if (
    isHeading &&
    (mentions.length === 0 || isThirdParty) &&
    /^(?:\S+ ){0,2}licenses? (?:for|that apply to) /.test(spell(words)) &&
    !/^(?:this|free)/.test(words[0]!.text)
  )
    return false;
  if (
    isThirdParty &&
    /\b(?:the|its|their|original) licenses? for\b/.test(spell(words)) &&
    !/\b(?:is|are) for\b/.test(spell(words))
  )
    return false;
  if (
    /\bapplies to (?:the )?(?:\S+ )?(?:source code|software)(?: and (?:its )?documentation)?$/.test(spell(words)) &&
    own.every((word) => isFamiliar(word) || isCapitalized(word))
  )
    return false;
  // It introduces another party's license.
  if (followsLicense && precedesCopy && /\b(?:following|below)\b/.test(spell(own))) return false;
  if (
    isThirdParty &&
    precedesCopy &&
    words.at(-1)!.precedesColon &&
    /^for the (?:\S+ ){1,3}(?:component|library)$/.test(spell(words))
  )
    return false;
  // "For Example software" is a common subtitle.
  if (/^for (?:\S+ ){1,2}software$/.test(spell(words)) && isProperName(words[1]!) && !isCapitalized(words.at(-1)!)) {
    return words.at(-1)!.endsStatement || sentence.followsLicense;
  }
  const name = mentions[0]?.words[0]?.position ?? Infinity;
  return own.some((word, index) => {
    if (!/^(?:for|to|in|from|through|during|among)$/.test(word.text)) return false;
    const follower = own.slice(index + 1, index + 4).find((next) => !DETERMINER.test(next.text));
    if (!follower || follower.position > word.position + 3 || NOT_AN_AUDIENCE.test(follower.text)) return false;
    const isPlaceOrYear = /^\d{4}$/.test(follower.text) || (word.text === 'in' && isProperName(follower));
    if (/^(?:in|from|through)$/.test(word.text) && (!isPlaceOrYear || isCopyrightLine(sentence))) return false;
    const opensStatement = index === 0 && (mentions.length > 0 || words.length <= 5);
    return (
      (word.position > name && !isThirdParty) || opensStatement || TAKES_AN_AUDIENCE.test(own[index - 1]?.text ?? '')
    );
  });
}
