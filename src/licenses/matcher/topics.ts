import { isShouted } from './english.js';
import { isName } from './holder.js';
import { refersToOthers } from './other-terms.js';
import type { Sentence } from './sentence.js';
import { isAct, isAudience, isFamiliar, isLimiting, isNoticeWord, narrows, oneOf } from './vocabulary.js';
import { isCapitalized, isNumber, LINK, spell, splitBefore, type Word } from './words.js';

const MODAL = /^(?:must|shall|may|should|can|cannot|can['’]t)$/;
const OBLIGES =
  /\b(?:must|shall|should|cannot|can not|may not|may only|\w+n['’]t|(?:has|have|need) to|required?s? to)\b/;
const OTHER_PARTIES = new RegExp(
  '\\b(?:(?:third|3 rd) ?part(?:y|ies) (?:\\S+ ){0,2}?' +
    '|(?:other|external|externally maintained|bundled|vendored|upstream) (?:open source )?)' +
    '(?:software|code|librar(?:y|ies)|components?|projects?|packages?|tools?|resources|assets|works?|materials?|notices?)\\b' +
    '|^(?:third|3 rd) ?party licenses (?:may |also )*(?:apply|be applicable)\\b' +
    '|\\b(?:dependenc(?:y|ies)|subcomponents' +
    '|(?:their|its) (?:own |respective |original ){1,2}(?:licens\\w+|terms|owners?|authors?)|depends on' +
    '|whose license)\\b',
);
const INVITES = new RegExp(
  '\\b(?:thanks?|appreciated?|welcomed?|enjoy|hope|love|glad|happy|nice|grateful|feel free|consider|encouraged?' +
    '|questions?|feedback|suggestions?|bugs?|issues?|mistakes?|attention|let (?:us|me) know|understand|click|in doubt)\\b|^may you\\b',
);
const isOfNotices = oneOf(
  'must shall should when whenever if compiled redistribute redistribution keep remain please use',
);
const isOfConsent = oneOf(`
  must accept comply agree agreeing bound abide required if do not use using governs them fashion way
  install installing download downloading access accessing before`);
const isOfGrants = oneOf(`
  may use used copy modify modified distribute redistribute redistributed merge publish share change anyone everyone
  do whatever anything what wish want like purpose way aforementioned out tl dr whichever prefer
  pick select discretion suit best fit means basically essentially just so feel fork study extend recipient they them`);

const isOfFreedoms = oneOf(`
  commercial commercially noncommercial non personal private academic educational proprietary closed even anybody
  without restriction limitation charge well like app game almost absolutely otherwise environment perform`);
const OPEN_TO_ALL = new RegExp(
  '(?:^|(?:means|that|so|and|short|basically) )(?:you|anyone|anybody|everyone) (?:can|may|(?:is|are) free to) ' +
    '|\\b(?:(?:can|may) (?:also )?be|free (?:to use )?for) ',
);
const OFFERS_SUPPORT =
  /^(?:commercial|professional|paid) support is (?:also )?available(?: (?:from|at)(?: \S+){1,3})?$/;
/** What GitHub shows above a permissive license. */
const SUMMARY = new RegExp(
  '^(?:a short and simple permissive license with conditions only requiring preservation of copyright and license notices' +
    '|licensed works modifications and larger works may be distributed under different terms and without source code)$',
);

/** "In open source projects", with no other kind of use beside it, says where commercial use is allowed. */
const ONE_KIND_OF_USE = new RegExp(
  '(?<!(?:and|or|as) )\\b(?:in|for|with|by) (?:open source|non ?commercial|personal|private|academic|educational) ' +
    '(?!and|or|as|commercial|non|private|personal|academic|educational)',
);
const SELLS_OR_LIMITS = new RegExp(
  '\\b(?:commercial|proprietary) (?:licens|version|terms)|\\b(?:available|obtain|get|under|license)\\b' +
    '|(?<!without |without any |of )\\b(?:restrictions?|limitations?|charge)\\b',
);

/** Says, in words that would otherwise read as limits, that commercial use is allowed. "Free for personal use" does not. */
export function reassures({ words, own, mentions }: Sentence): boolean {
  const spelled = spell(words);
  if (mentions.length > 0 && /^(?:the )?(?:license )?(?:allows|permits) commercial use$/.test(spell(own))) return true;
  if (SUMMARY.test(spelled) || (OFFERS_SUPPORT.test(spelled) && isName(words.slice(5)))) return true;
  if (!OPEN_TO_ALL.test(spelled) || !/(?<!non )\bcommercial(?:ly)?\b/.test(spelled)) return false;
  const granted = spell(own).slice(Math.max(0, spell(own).search(OPEN_TO_ALL)));
  if (SELLS_OR_LIMITS.test(granted) || ONE_KIND_OF_USE.test(spelled)) return false;
  const [first, ...rest] = spelled.endsWith(' without asking permission') ? own.slice(0, -2) : own;
  const said = !first || isName([first]) ? rest : [first, ...rest];
  return isMadeOf(said, (word) => isOfGrants(word) || isOfFreedoms(word));
}

const BINDS_THE_READER =
  /\b(?:you(?! (?:read|see|refer|review))|be used|only|licensee|reserved|(?:permi|allow|grant|requir)\w*)\b/;

/** That other parties' work has other licenses. Those that it names join the expression. */
export function isAboutOtherParties(sentence: Sentence): boolean {
  const { words, own } = sentence;
  const spelled = spell(words);
  return (
    (OTHER_PARTIES.test(spelled) || refersToOthers(sentence)) &&
    !OBLIGES.test(spelled) &&
    !BINDS_THE_READER.test(spell(own)) &&
    !own.some(isAudience)
  );
}

const LEADS_ON = new RegExp(
  '^(?:the following (?:license |notice )?)?appl(?:y|ies) (?:only )?to\\b|\\bfollowing (?:license|terms)' +
    '|\\blicenses? (?:\\S+ ){0,3}below$' +
    '|(?:use of|distributes) the following (?:\\S+ ){0,2}(?:components|libraries|software|projects|packages)$',
);

/** What the next license text covers. That text is judged in its turn, and the one before it stays whole. */
export function introducesNextCopy({ words, own, followsCopy, precedesCopy }: Sentence): boolean {
  const spelled = spell(words);
  if (!followsCopy || !precedesCopy || !LEADS_ON.test(spelled) || /\b(?:above|your?|can|for|also to)\b/.test(spelled))
    return false;
  const isScope = spelled.startsWith('the following');
  if (spelled.startsWith('appl') && !words[1]!.precedesColon) return false;
  const rest = own.filter(({ text }) => !/^(?:use|redistributes|subject)$/.test(text) && !(isScope && text === 'only'));
  return !rest.some((word) => isLimiting(word) || isAct(word) || isAudience(word) || (word.text === LINK && !isScope));
}

/** The terms on which the project takes contributions, which bind contributors alone. */
export function isAboutContributions({ words, own }: Sentence): boolean {
  const isOpening =
    /^(?:(?:by|if you|when you|when) (?:contribut|submit)|(?:(?:all|any|your) )?(?:contributions?|contributors|pull requests) )/.test(
      spell(words),
    ) && !own.some(isAudience);
  return (
    isOpening && !own.some((word) => /^(?:use|using|usage|run|only|get|gain|earn|else|otherwise)$/.test(word.text))
  );
}

const IS_OPTIONAL = new RegExp(
  '\\b(?:appreciated?|love|glad|happy|nice|grateful|consider|encouraged?|let (?:us|me) know|thanks?' +
    '|questions?|issues?|bugs?|feedback|doubt)\\b',
);
const HIDES_A_TERM =
  /\b(?:else|before|first|permi\w+|allow\w*|licens\w+|(?:use|using|enjoy) (?:\S+ ){0,2}(?:for|at))\b/;

/** Thanks, wishes and invitations, which bind nobody. */
export function isCourtesy({ own }: Sentence): boolean {
  if (own.some(isAudience)) return false;
  const rest = spell(own);
  if (!INVITES.test(rest) || OBLIGES.test(rest) || HIDES_A_TERM.test(rest)) return false;
  if (own.some((word, index) => narrows(word, own[index - 1]))) return false;
  return IS_OPTIONAL.test(rest) || !own.some(isAct);
}

/** What every license with conditions says already: that its notices must be kept. */
export function repeatsNoticeDuty({ words, own, keepsNotices }: Sentence): boolean {
  const spelled = spell(words);
  if (!keepsNotices || !/\b(?:notices?|license)\b/.test(spelled)) return false;
  if (!/\b(?:include|retain|reproduce|keep|kept|preserve)/.test(spelled)) return false;
  if (/\b(?:source code|website|page|application|product|link|your)\b/.test(spelled)) return false;
  const isTitle = (word: Word): boolean => word.raw === word.raw.toUpperCase() && isName([word]) && !isAudience(word);
  return isMadeOf(own, (word) => isNoticeWord(word) || isOfNotices(word) || isTitle(word));
}

const CITES_LICENSE = /\b(?:the|this|these|that|its) (?:\S+ )?(?:licenses?|terms)\b/;
const NARROWS_OR_LEADS_ELSEWHERE = /\b(?:for (?!any|whatever|each)|other(?! projects)|date|later|year)/;
const CONSENTS = /\b(?:accept|comply|agree|abide|governs)/;
/** Any other "not" may be what the reader agrees to. */
const DECLINES = /^if you do not (?:accept|agree)\b/;

/** That the license must be followed, or that the work may be used under it. */
export function defersToLicense({ words, own, mentions, followsLicense }: Sentence): boolean {
  const spelled = spell(words);
  if (NARROWS_OR_LEADS_ELSEWHERE.test(spell(own))) return false;
  if (followsLicense && own.some(({ text }) => text === 'following')) return false;
  const citesLicense = mentions.length > 0 || CITES_LICENSE.test(spelled);
  if (
    CONSENTS.test(spelled) ||
    (mentions.length > 0 && /^(?:your )?(?:use|license)\b.* is governed by\b/.test(spelled))
  ) {
    if (own.some(({ text }) => text === 'not') && !DECLINES.test(spelled)) return false;
    return citesLicense && isMadeOf(own, (word) => isOfConsent(word) || /\p{Ll}\p{Lu}/u.test(word.raw));
  }
  // To name one of these rights without the other may be to withhold it.
  if (/\bmodify\b/.test(spelled) !== /\b(?:re)?distribute\b/.test(spelled)) return false;
  const grants = /\b(?:may|can|free to|freely|choose|pick|whichever)\b|^(?:tl dr )?do\b/.test(spelled);
  const isUnlimited = /\b(?:any purpose|whatever|whichever|anything|wish|want|like|(?:either|both) licenses?)\b/.test(
    spelled,
  );
  return (
    grants &&
    (citesLicense || isUnlimited) &&
    isMadeOf(own, (word) => isOfGrants(word) || (word.text === 'needs' && /\byour needs\b/.test(spelled)))
  );
}

const BEARS_ON_TODAY = /\b(?:is|are|you|your|only|for|meant|intended|licens\w+|permi\w+|grant\w*|rights?|free|open)\b/;

/** What was done in the past binds nobody now, unless it is a license or a permission that is in the past. */
export function isHistory({ own, mentions }: Sentence): boolean {
  const spelled = spell(own);
  if (mentions.length > 0 || !/\b(?:was|were)\b/.test(spelled) || BEARS_ON_TODAY.test(spelled)) return false;
  return !own.some((word) => MODAL.test(word.text) || isAudience(word));
}

/** A link could lead to any terms, so it is not among the familiar words here. */
function isMadeOf(words: Word[], isKnown: (word: Word) => boolean): boolean {
  const isPlain = (word: Word): boolean => isKnown(word) || isFamiliar(word) || isNumber(word);
  if (words.some((word) => word.text === LINK)) return false;
  const parts = splitBefore(words, (word) => !word.isJoined);
  return parts.every((part, index) => part.every(isPlain) || namesTheWork(parts, index));
}

const TAKES_THE_WORK =
  /(?:\b(?:use|using|install(?:ing)?|download(?:ing)?|access(?:ing)?|modify|(?:re)?distribute)|\buse of|^your license to)(?: the)?$/;
const IS_SAID_OF_A_WORK = /^(?:is (?:free (?:software|for|and)|.*\byou)|(?:can|may) be)\b/;

/** One name where "it" could stand. Anywhere else, a name may be the only licensee. */
function namesTheWork(parts: Word[][], index: number): boolean {
  const name = parts[index]!;
  if (!isCapitalized(name[0]!) || isShouted(parts.flat()) || !isName(name) || name.some(isAudience)) return false;
  const before = spell(parts.slice(Math.max(0, index - 4), index).flat());
  const after = spell(parts.slice(index + 1).flat());
  return TAKES_THE_WORK.test(before) || (/(?:^|\bthat)$/.test(before) && IS_SAID_OF_A_WORK.test(after));
}
