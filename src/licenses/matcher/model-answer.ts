import { licenseIds, normalizeExpression } from '../expression.js';
import { LONGEST_EXPRESSION } from '../label.js';
import type { ReadingDetail } from '../sources.js';
import { listedLicense } from '../standard-texts.js';
import { examineText, type Examination } from './identify.js';
import { versionOf } from './names.js';

/** A model may call an altered MIT text ISC, so these are looked for whatever it answers. */
const OFTEN_ALTERED = ['MIT', 'ISC', 'BSD-3-Clause', 'Apache-2.0', 'Zlib', 'MS-PL', 'MPL-2.0', 'GPL-2.0', 'GPL-3.0'];
/** The share of a license's word triples that marks a text as a copy of it. */
const COPIED_SHARE = 0.4;
const NARROWS = new RegExp(
  '\\b(?:except|unless|only|but|however|addition(?:al|ally)?|provided|condition|commercial\\w*|noncommercial' +
    '|not|no|never|cannot|prohibit\\w*|forbid\\w*|restrict\\w*|must|requires?|purchase|pay|paid|fees?|clause' +
    '|solely|exclu\\w+|limited|evaluation|trial|expires?|revenue|personal|subscri\\w+)\\b',
  'i',
);
/** Marks of terms that are not open. Only an answer that is not open either, and has the same mark, may stand. */
const RESTRICTIONS = [
  /\bnon-?commercial|\bcommercial (?:licen[sc]e|use (?:is|requires))|\b(?:not?|for) (?:\w+ ){0,6}commercial/i,
  /\b(?:paid|pay|purchas\w+|subscri\w+|licen[sc]e (?:key|fee))\b/i,
  /\b(?:evaluation|trial|expires?|revenue|seats?)\b/i,
  /\b(?:proprietary|confidential|eula|end.user licen[sc]e)\b/i,
  /\b(?:prohibited|forbidden|not (?:permitted|allowed))\b/i,
  /\b(?:may|shall|must|can|do) ?not (?:be )?(?:use|cop|modif|(?:re)?distribut|(?:re)?sell|sold|reverse|decompil)/i,
  /\b(?:personal|internal|educational|academic|research) (?:use|purposes?)\b/i,
  /\b(?:only|solely) (?:be )?(?:used?|for|by|with|while)\b|\buse only\b/i,
];

const NAMES_A_LICENSE = /\b(?:MIT|BSD|ISC|Apache|[AL]?GPL|MPL|MS-[PR]L|General Public|Creative Commons|SPDX)\b/i;
const GRANTS =
  /\b(?:(?:may|can|free to|welcome to|permission to) (?:\w+ ){0,3}(?:use|copy|modify|take|do)|whatever|share|public domain)\b/i;
const DENIES = /\b(?:not?|never|nobody|none|neither|cannot)\b|n['’]t\b/i;
const OFFERS_CHOICE = /\b(?:or|either|dual\w*|multi\w*|choice|choose|options?|alternativ\w+)\b/i;

/**
 * Checks what a model calls a text that the matcher would not name. An answer that is not used is kept, with the
 * reason. `quotes` are the sentences that the model found harmless. They can settle prose, but never an altered license,
 * a plain restriction or words that cannot be read, so a text that instructs the model cannot get round those.
 */
export function judgeModelAnswer(
  text: string,
  answer: string | null,
  quotes: string[] = [],
): Pick<ReadingDetail, 'expression' | 'quotes' | 'reason'> {
  const expression = answer === null ? null : normalizeExpression(answer);
  if (expression === null || expression.length > LONGEST_EXPRESSION) {
    return { reason: answer === null ? 'the model named no license' : 'the answer is not valid SPDX' };
  }
  if (/LicenseRef-/.test(expression)) return { expression, reason: 'the answer is not on the SPDX list' };
  const examined = examineText(text);
  const unexplained = examined.hint?.unexplained ?? [];
  const said = quotes.map(flowing);
  const quoted = unexplained.filter((sentence) => said.some((quote) => quote.includes(flowing(sentence))));
  const isSettling = examined.copied.length > 0 || quoted.length > 0;
  const reason = isGrantInOwnWords(examined, text)
    ? objectionToTerms(expression, examined, text)
    : (objectionToTerms(expression, examined, isSettling ? unexplained.join('\n') : text) ??
      (isSettling ? objectionToQuotes(examined, quoted) : objectionToName(examined, text)) ??
      objectionToLicenses(expression, examined, quoted));
  return { expression, ...(quoted.length > 0 && { quotes: quoted }), ...(reason && { reason }) };
}

/** A text that names no license, and has a sentence that grants something and denies nothing. */
function isGrantInOwnWords({ hint }: Examination, text: string): boolean {
  if (hint?.found.length !== 0 || NAMES_A_LICENSE.test(text)) return false;
  return text.split(/[.!?]/).some((sentence) => GRANTS.test(sentence) && !DENIES.test(sentence));
}

/** What no answer may explain away, in the part of the text that the matcher did not clear. */
function objectionToTerms(expression: string, { altered, isLegible }: Examination, doubted: string): string | null {
  const ids = licenseIds(expression);
  const triples = triplesOf(doubted);
  const isCopied = (id: string): boolean =>
    shareIn(triples, triplesOf(listedLicense(id)?.licenseText ?? '')) >= COPIED_SHARE;
  const copied = altered[0] ?? [...ids, ...OFTEN_ALTERED].find(isCopied);
  if (copied) return `the text is an altered ${copied}`;
  if (!isLegible) return 'the text has words in another script, or garbled ones';
  const restrictive = ids.flatMap((id) => listedLicense(id) ?? []).filter(({ osiApproved }) => !osiApproved);
  const answered = restrictive.map(({ licenseText }) => licenseText.replace(/\s+/g, ' ')).join(' ');
  const unwrapped = doubted.replace(/\s+/g, ' ');
  const isRestricted = RESTRICTIONS.some((mark) => mark.test(unwrapped) && !mark.test(answered));
  return isRestricted ? 'the text has a restriction that the answer lacks' : null;
}

/** The answer must account for every sentence that stood in the way. */
function objectionToQuotes({ hint, isQuotedWhole }: Examination, quoted: string[]): string | null {
  if (!isQuotedWhole) return 'the text has too much that is unexplained';
  const open = hint?.unexplained.find((sentence) => !quoted.includes(sentence));
  return open === undefined ? null : `the answer does not account for "${open.replace(/\s+/g, ' ')}"`;
}

function objectionToName({ hint }: Examination, text: string): string | null {
  return hint?.found.length && NARROWS.test(text) ? 'the text names a license and may narrow it' : null;
}

/** The answer must have the licenses that the matcher found, and no others. */
function objectionToLicenses(expression: string, examined: Examination, quoted: string[]): string | null {
  const { hint } = examined;
  if (!hint) return examined.expression === expression ? null : `the matcher names ${examined.expression}`;
  const answered = expression.split(/[ ()]+/).filter((term) => !/^(?:AND|OR|WITH|)$/.test(term));
  const lost = hint.found.find((id) => !answered.map(versionOf).includes(versionOf(id)));
  if (lost) return `the answer leaves out ${lost}`;
  const added = answered.find((id) => !hint.found.map(versionOf).includes(versionOf(id)));
  if (added) return `the text neither holds nor names ${added}`;
  if (examined.lacksTerms) return 'the text does not give the terms of the package, or of a part';
  const offers = [...quoted, ...examined.statements].some((sentence) => OFFERS_CHOICE.test(sentence));
  return expression.includes(' OR ') && !offers ? 'the text offers no choice' : null;
}

/** Words alone, since a model does not keep line breaks and quote marks. */
function flowing(text: string): string {
  return ` ${
    text
      .toLowerCase()
      .match(/[\p{L}\d]+/gu)
      ?.join(' ') ?? ''
  } `;
}

function triplesOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  return new Set(words.slice(2).map((word, n) => `${words[n]} ${words[n + 1]} ${word}`));
}

function shareIn(text: Set<string>, license: Set<string>): number {
  return [...license].filter((triple) => text.has(triple)).length / Math.max(1, license.size);
}
