import { isEnglish, isShouted } from './english.js';
import { isName } from './holder.js';
import { RESTRICTIVE_NAMES } from './other-licenses.js';
import type { Sentence } from './sentence.js';
import { isAudience, isFamiliar, isLimiting, narrows, oneOf, restricts } from './vocabulary.js';
import { isNumber, LINK, type Word } from './words.js';

export const COMMERCIAL = 'LicenseRef-Commercial';
export const OWN_EXCEPTION = 'AdditionRef-Custom';

export const isCopyleft = (id: string): boolean => /^(?:[AL]?GPL|RPL|MPL|EPL|EUPL|OSL|CDDL|MS-RL)\b/.test(id);
/** These reach the whole program, so to say that closed source needs another license adds nothing to them. */
const isStrong = (id: string): boolean => /^(?:A?GPL|RPL)\b/.test(id);

// In these patterns, NAME stands for the name of a license.
const OTHER_LICENSE = new RegExp(
  '\\b(?:comm?er[ci]{2}al|proprietary|paid|alternat(?:iv)?e|different|other|separate|closed source|non NAME|oem)' +
    '(?: (?:or|and|commercial|proprietary|oem|software|NAME))* (?:licens\\w+|terms)\\b|\\blicensed commercially\\b' +
    '|(?<=NAME (?:license )?(?:(?:or|and) )?)commercial$|^commercial(?= (?:or |and )?NAME)',
  'g',
);
const IS_A_CHOICE =
  /\b(?:also|alternat\w+|addition|available|offer\w*|dual\w*|multi|or|may|can|contact|allows?|options?|obtain\w*)\b/;
/** Whom an offer is for, up to its main clause: "if the GPL does not suit you", "to avoid these terms". */
const CONDITION = new RegExp(
  '\\b(?:if|should you|in case|who|without|that (?:do|can|allows? (?!you))|allowing|released from' +
    '|to (?:avoid|use|keep|embed)|for (?:use in|closed|proprietary(?! licens)))\\b' +
    '.*?(?= (?:you (?:may|can|must|will|need)|please|contact|then|we|(?:an? )?commercial licens\\w+' +
    '|(?:is|are) (?:also )?available|(?:may|can) (?:buy|purchase|obtain))\\b|$)',
  'g',
);
const DECLINES_COPYLEFT = new RegExp(
  "(?:\\b(?:not|cannot|unable|without|avoid|released|incompatible)|n['’]t)\\b.*" +
    "\\b(?:NAME|source|copyleft|terms|requirements|obligations)\\b|\\b(?:NAME|terms|license) .*(?:\\bnot|n['’]t) (?:suit|fit|work|meet)",
);
const KEEPS_SOURCE_CLOSED = /\b(?:closed source|proprietary (?!licens|terms)|source (?:code )?(?:closed|private))/;
/** An offer for some users or some parts may mean that the open license is not for them. */
const SINGLES_OUT = new RegExp(
  '\\bfor (?!(?:(?:the|an?|more|further|full|any) )*' +
    '(?:OFFER|NAME|details|information|licens|terms|pric|purchase|sale|fee|free$|question|quote|inquir|this|@))' +
    '|\\b(?:some|parts?|portions?|components?|modules?|folders?|director(?:y|ies)|binar(?:y|ies)|pro|ee|later|while|other|plugins?' +
    '|organizations?|company|individuals?|teams?|versions)\\b',
);
const GOES_WITHOUT_SAYING =
  / (?:when|if|provided) (?:all )?(?:its|the) (?:pre)?conditions (?:of (?:an?|the) chosen license )?are (?:satisfied|met)$/;
const isOfOffers = oneOf(`
  may use used using offer offering purchase purchased purchasing buy buying bought acquire acquired sale price pricing fee
  contact us email mail reach out touch write request inquiries enquiries addition alternative alternate instead multi model
  if wish want would like prefer interested holding hold valid licensee agreement eula end user option support dually
  either way distribute modify redistribute what how need recipient they contacting quote subscription
  subject allow private modification discuss about`);
const isOfDuty = oneOf('must required need will have then');
const isOfCopyleft = oneOf(`
  proprietary restriction restrictive obligation obliged obligated violate terminate terminated exclusive royalty eula`);

const spellWithNames = ({ words, mentions }: Sentence): string[] => {
  const named = new Map(mentions.flatMap((each) => each.words.map((word, index) => [word, index === 0] as const)));
  return words.map((word) => (named.has(word) && word.text !== LINK ? (named.get(word) ? 'NAME' : '') : word.text));
};
const join = (texts: string[]): string => texts.filter(Boolean).join(' ');
const forbids = (word: Word): boolean => isAudience(word) || (restricts(word) && !isOfCopyleft(word));

/**
 * Whether a sentence offers other terms in place of a copyleft license, or only says more about such an offer.
 * One that makes those terms a duty is neither, unless the duty falls on those who decline the copyleft.
 */
export function readOffer(sentence: Sentence, license: string): 'offer' | 'detail' | null {
  const spelled = join(spellWithNames(sentence)).replace(GOES_WITHOUT_SAYING, '');
  const isEscape = (clause: string): boolean =>
    DECLINES_COPYLEFT.test(clause) || (isStrong(license) && KEEPS_SOURCE_CLOSED.test(clause));
  const escapes = (spelled.match(CONDITION) ?? []).filter(isEscape);
  const escaping = new Set(escapes.join(' ').replace(OTHER_LICENSE, '').split(' '));
  if (sentence.own.some((word) => escaping.has(word.text) && word.text !== LINK && forbids(word))) return null;
  if (/\b(?:\d+|only)\b/.test([...escaping].join(' '))) return null;
  const rest = escapes.reduce((text, clause) => text.replace(clause, ''), spelled).replace(OTHER_LICENSE, 'OFFER');
  if (SINGLES_OUT.test(rest) || /(?<!if you )\bneeds?\b/.test(escapes.length > 0 ? '' : rest)) return null;
  const left = new Set(rest.split(' '));
  const isExpected = (word: Word): boolean =>
    isFamiliar(word) ||
    isNumber(word) ||
    isOfOffers(word) ||
    (escapes.length > 0 && isOfDuty(word)) ||
    ((/\p{Lu}/u.test(word.raw) || word.isJoined) && !isShouted(sentence.words) && !isAudience(word) && isName([word]));
  if (/\bprivate\b(?! forks?| modifications)/.test(rest)) return null;
  if (!sentence.own.every((word) => !left.has(word.text) || isExpected(word))) return null;
  // "Other terms may apply" offers nothing.
  if (/\bappl(?:y|ies)\b|\bsubject\b(?! to (?:the )?purchase)/.test(rest)) return null;
  if (left.has('OFFER') && (IS_A_CHOICE.test(rest) || escapes.length > 0)) return 'offer';
  if (escapes.length > 0 && /\b(?:agreement|eula|purchase|buy|contact)\b/.test(rest)) return 'offer';
  const isHeading = left.has('OFFER') && left.size <= 4;
  return isHeading || /\b(?:contact|see|visit|find|email|dual|multi|choose|contacting)\b|^for NAME/.test(rest)
    ? 'detail'
    : null;
}

const OPENS_EXCEPTION = new RegExp(
  '\\b(?:as an? (?:special |additional )?exception|(?:special|linking|link|license|foss|floss) exceptions?' +
    '|(?:additional|following) permissions?)\\b',
);
const GRANTS =
  /\b(?:permissions?|permits?|allows?|allowed|you (?:may|can)(?! not| only)|unlimited|does not (?:by itself )?cause)\b/;
const IS_OF_AN_EXCEPTION = new RegExp(
  '\\b(?:exceptions?|permissions? (?:to|added)|link\\w*|independent|derivative works?|combin\\w+|modules?' +
    '|additions|foss|NAME|source code|means|licenses|the license|warranty)\\b',
);
const TAKES_AWAY = new RegExp(
  '\\b(?:(?:may|must|shall|can) (?:not|only)|cannot|not (?:be )?(?:permitted|allowed)|only (?:for|be|by|in)|use only|no permission' +
    '|display|show|powered|logo|watermark|producer|send|notify|belongs?|owned by (?!\\S+ \\S+$))\\b',
);

export const opensException = (spelled: string): boolean => OPENS_EXCEPTION.test(spelled);
export const grantsException = (sentence: Sentence): boolean => GRANTS.test(join(spellWithNames(sentence)));

/** The conditions of an extra permission bind only those who take it, so they may oblige, but not forbid. */
export function isTermOfException(sentence: Sentence): boolean {
  const { own } = sentence;
  const spelled = join(spellWithNames(sentence));
  if (own.some((word) => word.text !== LINK && forbids(word)) || !isEnglish(sentence)) return false;
  const isRestrictive = (id: string): boolean =>
    /-N[CD]/.test(id) || RESTRICTIVE_NAMES.some(([, family]) => id.startsWith(family) && id !== 'BSL-1.0');
  if (sentence.mentions.some(({ id }) => isRestrictive(id))) return false;
  return IS_OF_AN_EXCEPTION.test(spelled) && !TAKES_AWAY.test(spelled);
}

const isOfSharing = oneOf('must require need should if when not');

/** That whoever passes the work on must share its source under the same license, which the license says already. */
export function restatesCopyleft(sentence: Sentence, license: string): boolean {
  const spelled = join(spellWithNames(sentence));
  if (!isStrong(license) || TAKES_AWAY.test(spelled) || /\b(?:even|us|authors?|within)\b/.test(spelled)) return false;
  if (sentence.own.some((word) => forbids(word) || (narrows(word) && !isOfSharing(word)))) return false;
  if (sentence.own.some((word) => word.text === 'not') && !/\bnot (?:have|need|required) to\b/.test(spelled))
    return false;
  return (
    sentence.own.some(isLimiting) &&
    /\b(?:disclos|releas|publish|distribut|shar|available|open source)/.test(spelled) &&
    /\bunder the (?:same|terms of the (?:same|NAME)|NAME)|\b(?:NAME|license) requires\b.*\bsource\b/.test(spelled)
  );
}
