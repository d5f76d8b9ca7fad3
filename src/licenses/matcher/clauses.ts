import { phraseFinder, phrasePattern } from './phrase-search.js';
import type { Sentence } from './sentence.js';

const NOT =
  "(?:not|no|never|nor|neither|without|\\S+n['’]t)(?: (?:longer|an?|any|the|in|way|be|been|held|yet|original|almost|\\S+[^n]ly)){0,4}";
const STANDING =
  '(?:official\\w*|affiliat\\w+|associated|endorse\\w*|sponsored|connected|maintain\\w*|supported|tested' +
  '|guarantee\\w*|author|lawyer|legal advice)';
const BURDEN =
  '(?:required|necessary|needed|mandatory|obligat\\w+|obliged|(?:have|need) to|cost|charge|fees?|royalt\\w+' +
  '|restrictions?|strings attached)';
/** "No fee for schools" and "not required unless" leave the burden on someone. */
const FOR_EVERYONE = '(?!(?: \\S+){0,4} (?:for|if|when|unless|until|in|on|up|below|under|during|provided)\\b)(?! to)';
const WITHOUT_A_TERM = '(?: (?!(?:but|so|you|unless|must|may|shall|only|not|is|are|and (?:\\S+ )?use)\\b)\\S+){1,20}$';
const SO_LONG_AS =
  '(?:(?:(?:as|so) long as|provided(?: that)?|but|and) you(?: must)?|just|you (?:must|(?:just |only )?(?:need|have) to))';

/** What a negation or a limit governs decides what it means. These govern something other than a permission. */
const HARMLESS = [
  // The standing of the work or its author.
  `${NOT} ${STANDING}(?: (?:by|with|or|nor|and|${STANDING}))*${FOR_EVERYONE.replace('in|', '')}`,
  // A burden that is lifted.
  `${NOT} ${BURDEN}${FOR_EVERYONE}|no (?:attribution|credit) (?:is )?${BURDEN}${FOR_EVERYONE}`,
  // Thanks.
  `would ${NOT} (?:have been )?(?:possible|exist) without(?= the (?:following|help|work))`,
  // Liability.
  `${NOT} (?:responsible|liable|responsibility|liability) for${WITHOUT_A_TERM}`,
  "use (?:it |this (?:\\S+ )?)?at your own risk|(?:don['’]t|do not) (?:sue|blame) (?:me|us)",
  // The part that a license covers, when that is the code or the part just named.
  '(?:only )?(?:appl(?:y|ies) (?:only )?to|covers(?: only)?) ' +
    '(?:(?:the )?(?:original )?(?:source )?code|(?:those|these) (?:portions|parts|files))' +
    '(?: only)?(?=$| (?:in|of) this (?:repository|project)$)',
  'as required by (?:its|their|the|that) (?:terms|licenses?)|do not translate or localize',
  '(?<=(?:the|our) )demo(?= (?:app|project))',
].map(phrasePattern);
const KEEPS_NOTICE = phrasePattern(
  `${SO_LONG_AS} (?:keep|include|retain|preserve) (?:(?:the|this|my|our|original|above|a copy of) ){1,3}` +
    '(?:copyright|license)(?: (?:and|the|this|copyright|license|permission|notices?|text|file|intact))*(?=$| and (?:don|do not))',
);
const GIVES_CREDIT = phrasePattern(`${SO_LONG_AS} (?:give (?:\\S+ )?(?:credit|attribution)|credit|attribute)`);

/** The sentence without the clauses that only sound like terms. What is left is judged as usual. */
export function withoutHarmlessClauses(sentence: Sentence, licenses: string[]): Sentence {
  const asksCredit = licenses.some((id) => id.startsWith('CC-BY'));
  const patterns = [
    ...HARMLESS,
    ...(sentence.keepsNotices ? [KEEPS_NOTICE] : []),
    ...(asksCredit ? [GIVES_CREDIT] : []),
  ];
  const harmless = new Set(patterns.flatMap(phraseFinder(sentence.words)).flatMap(({ words }) => words));
  return { ...sentence, own: sentence.own.filter((word) => !harmless.has(word)) };
}
