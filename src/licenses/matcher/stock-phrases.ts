import { phraseFinder, phrasePattern } from './phrase-search.js';
import { LINK, type Word } from './words.js';

const WORK = '(?:this|these|the) (?:source )?(?:files?|software|library|program|code|project|work|product|package)';
const VERBS = '(?:(?:use|copy|share|freely|it|them|and|or) ){0,5}';
const DISTRIBUTE = '(?:re ?)?distribute';

/**
 * Stock wording that sounds like a limit and is none. Each is matched whole, with no gap for other words to hide in,
 * so an edited phrase stops matching and its words are judged.
 */
const STOCK_PHRASES = [
  // Grants.
  `(?:you (?:can|may|are free to)|permission is (?:hereby )?granted to) ${VERBS}` +
    `(?:${DISTRIBUTE} ${VERBS}modify|modify ${VERBS}${DISTRIBUTE})`,
  `you (?:can|may|are free to) use (?:${WORK}|it|this)(?= under)`,
  'may be (?:freely )?(?:(?:used|copied|modified|redistributed|distributed|and|or) ){1,7}(?:at your option )?under',
  `by (?:(?:downloading|installing|copying|using|obtaining|and|or) ){1,7}${WORK} you (?:agree|are agreeing)(?= to)`,
  `(?:use|usage)(?: (?:and|or|modification|distribution|reproduction)){0,4}(?: of (?:${WORK}|this source(?: code)?))? ` +
    '(?:is|are) (?:governed by|subject to(?= the (?:\\S+ ){1,4}license))',
  `(?:you (?:can|may)|permission to) ${VERBS}${DISTRIBUTE} ${WORK} ${VERBS}modify`,
  `(?:permission|anyone wishing) to ${VERBS}modify ${VERBS}${DISTRIBUTE}(?=(?: \\S+){1,6} (?:under|subject to) the terms)`,
  `you (?:can|may) use (?:copy |modify |and )*${DISTRIBUTE} (?:and )?(?:copy|modify)(?=(?: \\S+){1,3} under the terms)`,
  'to the extent possible under law(?= (?:\\S+ ){1,6}(?:has|have) (?:dedicated|waived))',
  '(?:dedicated|waived) all copyright and related (?:and|or) neighboring rights to',
  'to the public domain worldwide',
  'the person who associated a work with this deed has dedicated the work to the public domain by waiving all of his or ' +
    'her rights to the work worldwide under copyright law including all related and neighboring rights to the extent allowed by law',
  'licensed for use (?:as follows|under)|licenses this file to you',
  'subject to(?= the (?:terms|conditions|following|(?:\\S+ ){1,2}license))',
  '(?:set|laid) out(?= (?:in|below|above))',
  `(?:you )?may not use ${WORK} except in compliance with`,
  // The same with the work's own name in the middle, which is judged as usual.
  '(?:you )?may not use(?= (?:\\S+ ){1,6}except in compliance with the license)',
  'except in compliance with(?<=may not use (?:\\S+ ){1,6}except in compliance with)(?= the license)',
  'when using or redistributing this file you may do so',
  'you may (?:choose|select|pick)',
  'all (?:other )?rights? reserved|some rights reserved',
  'reserves all (?:other )?rights not expressly granted(?: herein)?(?: whether by implication estoppel or otherwise)?',
  // Where the license is.
  '(?:you )?(?:may|can) (?:also )?(?:obtain|find|get|read|view) (?:a copy|it|one|the (?:full |complete )?(?:license|text))',
  'may (?:also )?be (?:found|obtained|viewed)|at the following location',
  '(?:you )?should have (?:received (?:a copy|copies)|been (?:included|provided|distributed))',
  'if not (?:please )?(?:see|write to|visit|you can)|(?:by writing|write) to the free software foundation',
  'if you (?:did|do|have)(?: not|n.t) (?:received? (?:a copy|this file|the license|it)' +
    '|(?:have|get|find) a copy(?= of (?:the|this) license))',
  'if (?:it|(?:the|this|that) (?:license|file)|a copy) (?:is|was) (?:not (?:present|included|distributed)|missing)',
  'for (?:the )?(?:conditions|terms) of (?:distribution and use|use and distribution)(?= see copyright notice)',
  'for (?:license|licensing|copyright|authorship) (?:information|details|terms)',
  'notice file corresponding to (?:the )?section 4 d',
  '(?:if you have (?:any )?(?:questions|comments)(?: (?:regarding|about) (?:licensing|this license))?|for (?:more|further) information) ' +
    '(?:please |feel free to )?(?:contact|email)(?: us| me)?',
  `if a copy of the mpl was not distributed with ${WORK} you can obtain one`,
  '(?:59 temple place|51 franklin (?:street|st)|675 mass ave)(?: (?:suite|fifth|5 th|floor|\\d+)){0,3}' +
    '(?: (?:boston|cambridge) ma(?: \\d+){1,2})?',
  'to view a copy of this license|send a letter to creative commons (?:po box|\\d+) (?:(?:\\d+|second|castro|street|suite) ){1,4}' +
    '(?:mountain view|san francisco) (?:ca|california) \\d+ usa',
  'for (?:the )?specific language governing (?:permissions|rights) and limitations(?: there ?under| under the license)?',
  'under one or more (?:contributor license )?agreements',
  'licensed to (?:\\S+ ){1,6}?under one or more contributor license agreements',
  'licensed to the net foundation(?= under one or more)',
  'for additional information(?: regarding copyright ownership)?|for further (?:information|details)',
  '(?:unless|except (?:as|where|when)) (?:explicitly |expressly )?(?:otherwise )?' +
    '(?:noted|stated|specified|indicated|mentioned|marked)(?: otherwise)?',
  'unless (?:an?|the) (?:individual |source )?file (?:header )?(?:says|states|specifies|indicates) otherwise',
  '(?:is|are) not (?:used|included|shipped) in the (?:release )?(?:binaries|package|distribution)',
  'end of terms and conditions|(?:begin|end) license block',
  // Disclaimers.
  'unless required by applicable law or agreed to in writing',
  '(?:but )?without (?:any |even the implied )?warrant(?:y|ies)|(?:absolutely )?no warrant(?:y|ies)',
  'including (?:but not limited to|without limitation)|in no event shall|non infringement|tort or otherwise',
  'the use or other dealings|however caused|even if|negligence or otherwise|loss of (?:mind )?use',
  '(?:out of|from|with) (?:the )?use(?: or (?:performance|inability to use))?(?= of| the| this)',
  '(?:in no event|under no circumstances) (?:shall|will)|(?:shall|will|can) not be (?:held )?(?:liable|responsible)',
  '(?:without|with no) (?:any )?(?:express|expressed|implied)(?= or)|(?:at|use at) your own risk',
  'no (?:representations?|liability|responsibility)|documentation if any|not limited to',
  'no obligations? to provide maintenance support updates enhancements or modifications',
  'to the (?:maximum |fullest )?extent permitted by (?:applicable )?law',
  // Parts of licenses as their stewards publish them, which the SPDX texts lack.
  'this general public license does not permit incorporating your program into proprietary programs if your program ' +
    'is a subroutine library you may consider it more useful to permit linking proprietary applications with the ' +
    'library if this is what you want to do use the gnu (?:lesser|library) general public license instead of this ' +
    'license',
  'the text of the creative commons public licenses is dedicated to the public domain under the cc 0 public domain ' +
    'dedication',
  'statement of purpose',
  'with no invariant sections (?:with )?no front cover texts and (?:with )?no back cover texts',
  // The LLVM exception, which only adds permissions. Its heading names it.
  'as an exception if as a result of your compiling your source code portions of this software are embedded ' +
    'into an object form of such source code you may redistribute such embedded portions in such object form ' +
    'without complying with the conditions of sections 4 a 4 b and 4 d of the license in addition if you combine ' +
    'or link compiled forms of this software with software that is licensed under the gplv 2 combined software ' +
    'and if a court of competent jurisdiction determines that the patent provision section (?:3 )?the indemnity ' +
    'provision section (?:9 )?or other section of the license conflicts with the conditions of the gplv 2 you may ' +
    'retroactively and prospectively choose to deem waived or otherwise exclude such section s of the license but ' +
    'only in their entirety and only with respect to the combined software',
  // The jQuery Foundation's preface and closing note.
  'this software consists of voluntary contributions made by many individuals',
  'the following license applies to all parts of this software except as documented below',
  'copyright and related rights for sample code are waived via cc 0',
  'sample code is defined as all source code displayed within the prose of the documentation(?: cc 0)?',
  // Contributions come in under the same license.
  'unless you explicitly state otherwise any contribution intentionally submitted for inclusion in (?:the work|this ' +
    '(?:crate|project)) by you as defined in the apache 2.0 license shall be (?:dual )?licensed as above ' +
    'without any additional terms or conditions',
  `by contributing(?: to ${WORK})? you agree that your contributions will be licensed(?= under)`,
  'is free and unencumbered software released into the public domain',
  // Headers and credits.
  '(?<=(?:generated|added) by (?:\\S+ ){1,5}|warning )do not edit|do not edit(?= (?:this file )?(?:generated|by hand))',
  'you must not remove this notice or any other from this software',
  'do not (?:alter or )?remove (?:copyright notices or )?this (?:file )?(?:header|notice)',
  'software license agreement(?= (?:the |new |simplified )?(?:bsd|mit|apache))',
  'no copyright assignment is required(?: to contribute)?',
  'uses(?= (?:some |several )?(?:third party|open source) (?:libraries|software|components|code))',
  'shared source license(?= for)|general purpose|modified and (?:re)?distributed(?= under)',
  'modified work(?= copyright)|(?:and|or) (?:its|their|his|her) (?:affiliated )?companies',
  '(?<=trademarks? of (?:\\S+ ){1,8})in the (?:united states|usa?|u s)(?: and| or){1,2} (?:in )?other countries',
  '(?:pty|pvt|private|co|company|holdings|technologies|software|systems|solutions) (?:limited|ltd)',
].map(phrasePattern);

export function withoutStockPhrases(words: Word[]): Word[] {
  const find = phraseFinder(words.filter((word) => word.text !== LINK));
  const stock = new Set(STOCK_PHRASES.flatMap(find).flatMap((phrase) => phrase.words));
  return words.filter((word) => !stock.has(word));
}
