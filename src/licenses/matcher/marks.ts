import { isEnglishWord } from './english.js';
import { isHarmlessSentence } from './harmless.js';
import { partOf, type Sentence } from './sentence.js';
import { isFamiliar, isLimiting, isSubject, narrows, oneOf, restricts } from './vocabulary.js';
import { isCapitalized, spell, splitBefore, type Word } from './words.js';

const isMark = oneOf('trademark logo logotype icon artwork brand branding mascot');
const goesWithMarks = oneOf('name mark wordmark slogan graphic banner');
const isOfTheWork = oneOf('binary binaries assembly assemblies dll executable build source content asset everything');
const opensClause = oneOf(`
  and or nor but so yet while whereas because since although though like including plus who which whose where if
  unless when then therefore thus hence`);

// In these patterns, MARK stands for any word for a mark, WORK for any word for the software, and NAME for a name.
const VERB = "(?:must|shall|may|should|can|cannot|is|are|has|do|does|belongs?|remains?|requires?|needs?|\\S+n['’]t)";
const PREPOSITION = '(?:of|in|on|for|from|with|without|by|to|under|that)';
const RUNS_ON = new RegExp(`\\b${VERB} (?:\\S+ )*?(?<!that |which )${VERB}\\b`);
const HAS_VERB = new RegExp(`\\b${VERB}\\b`);
/** A noun phrase whose head is a mark or its use, unlike "builds with the logo". */
const MARKS =
  `(?:(?:\\S+ )?(?:use|usage|rights?|copyright) (?:of|to|in) )?(?:(?!(?:you|${PREPOSITION}|${VERB}|\\S+ing) )\\S+ ){0,5}` +
  `MARK(?: MARK| files?| designs?| rights?)*(?= (?:${PREPOSITION}|${VERB}|as|\\S+ed)\\b|$)`;
const OPENS_WITH_MARKS = new RegExp(`^${MARKS}`);
const HAS_MARK_AS_OBJECT = new RegExp(
  `(?:(?:not|to|may|can) use|(?:apply|extend|rights?) (?:to|in)|not (?:cover|include)) ${MARKS}`,
);
const IS_A_MARK = /^(?:the )?(?:NAME )*(?:is|are) (?:\S+ ){0,3}MARK\b/;
/** Whose a mark is sets no terms, so a limit that trails such a clause is on something else. */
const SAYS_WHOSE =
  /\b(?:(?:is|are|remains?) (?:(?!not )\S+ ){0,3}(?:MARK|ours|mine|property|owned|protected|reserved)|belongs?)\b/;
const NAMES = /^(?:(?:the|NAME|@|\d+|inc|ltd|llc|corp|corporation|its|affiliates|other countries)\b ?)*$/;
const REFERS_BACK = new RegExp(
  `^(?:it|they|these)\\b(?! is (?:not )?\\S+ (?:to|for) (?!be))|^(?:you (?:may|can|must)|(?:please )?do)(?: not)? \\S+ (?:it|them)\\b`,
);
/** A clause with no subject of its own goes on about the marks. */
const GOES_ON = new RegExp(
  `^(?:(?:not|only) )?(?:(?:${PREPOSITION}|\\S+ed)\\b(?!.*(?<!that) (?:${VERB}|you|us)\\b)` +
    `|${VERB}(?: not| only)?(?: be\\b| \\S+ed\\b| ${PREPOSITION}\\b| part\\b| (?:the )?property\\b|$))`,
);
const SAYS_NOTHING =
  /^(?:(?:please )?note|however|exception|even|for example|including derivatives|all rights reserved)$/;
const REACHES_THE_WORK = new RegExp(
  [
    // The work may be the owner of a mark, or where it is found, and nothing else.
    '(?<!(?:(?:MARK|property|part|license|terms) (?:of|for)|in|from|with|your|external|other) ' +
      '(?:the |this |our |any )?(?:\\S+ )?)WORK(?! (?:WORK )?(?:MARK|license))',
    '\\b(?:must|shall|should|(?:has|have|need|required|is|are) to) (?!not)',
    `\\bas (?:well|${VERB})\\b|\\b(?:same|too|likewise|along|together)\\b`,
    '\\b(?:keep|kept|retain|remov|visible|stay|appear|preserv|hid|intact|carr)',
  ].join('|'),
);

/**
 * An open license gives no right to a logo or trademark, so any terms for those leave it whole. A duty to show one
 * does not. Each clause must be about the marks, or be harmless by itself. After a sentence about a mark alone, "it"
 * and "they" mean the mark.
 */
export function isAboutMarks(sentence: Sentence, previous?: Sentence): boolean {
  const before =
    previous?.aside === 'mark' && /logo|trademark|brand/.test(spell(previous.words)) ? spellMarks(previous.words) : '';
  let isOnMarks =
    OPENS_WITH_MARKS.test(before) && !/WORK(?! MARK)/.test(before) && REFERS_BACK.test(spell(sentence.words));
  if (!isOnMarks && !sentence.words.some(isMark)) return false;
  const whole = spellMarks(sentence.words);
  if (!HAS_VERB.test(whole)) return false;
  // A name is a mark when it is called one, but what is copied or sold under that name is the work.
  const namesAreMarks =
    /\b(?:is|are) (?:\S+ ){0,3}MARK/.test(whole) &&
    !/\b(?:(?:re)?distribut|sold|s[ae]l[el]|cop[yi](?!right)|modif|commerc)/.test(whole);
  let earlier = '';
  let saysWhose = false;
  let isOccasion = false;
  let hasMarks = isOnMarks;
  for (const words of splitBefore(sentence.words, (word) => word.followsPause || opensClause(word))) {
    const said = words.slice(opensClause(words[0]!) ? 1 : 0);
    if (said.length === 0) continue;
    const clause = spellMarks(said);
    const hasVerb = HAS_VERB.test(clause);
    const isList = !hasVerb && (!HAS_VERB.test(earlier) || earlier.endsWith('MARK'));
    isOccasion &&= !hasVerb;
    if (hasVerb) saysWhose = SAYS_WHOSE.test(clause);
    if (RUNS_ON.test(clause) || (saysWhose && said.some((word) => restricts(word) || narrows(word)))) return false;
    if (!REACHES_THE_WORK.test(clause) && (OPENS_WITH_MARKS.test(clause) || HAS_MARK_AS_OBJECT.test(clause))) {
      isOnMarks = hasMarks = true;
    } else if (IS_A_MARK.test(clause) && !REACHES_THE_WORK.test(clause)) {
      isOnMarks = namesAreMarks || (isOnMarks && !clause.startsWith('NAME'));
      hasMarks = true;
    } else if (isOnMarks && (GOES_ON.test(clause) || REFERS_BACK.test(clause))) {
      if (REACHES_THE_WORK.test(clause)) return false;
    } else if (NAMES.test(clause)) {
      if (isList && !namesAreMarks) return false;
    } else if (!hasVerb) {
      // What is listed beside a mark shares its terms. Further on, a phrase may add a use, a place or an occasion.
      isOccasion ||= /^(?:when|if|where)$/.test(words[0]!.text);
      const isAnother = words[0]!.text === 'or' && !/^(?:the|our|this|its|any|all|WORK$)/.test(clause);
      const addsToMarks = isOnMarks && (isOccasion ? !said.some(isLimiting) : isAnother && !isList);
      if (!addsToMarks && !SAYS_NOTHING.test(spell(words))) return false;
    } else {
      if (GOES_ON.test(clause) || !isHarmlessSentence(partOf(sentence, said))) return false;
      isOnMarks = false;
    }
    earlier += ` ${clause}`;
  }
  return hasMarks;
}

function spellMarks(words: Word[]): string {
  const spellOne = (word: Word): string => {
    if (isMark(word) || goesWithMarks(word)) return 'MARK';
    if (isSubject(word) || isOfTheWork(word)) return 'WORK';
    const isTitled = isCapitalized(word) && /\p{Ll}/u.test(word.raw) && !word.startsSentence;
    return !isFamiliar(word) && !isLimiting(word) && (isTitled || !isEnglishWord(word)) ? 'NAME' : word.text;
  };
  return words.map(spellOne).join(' ');
}
