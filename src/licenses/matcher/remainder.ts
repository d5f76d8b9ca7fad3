import type { Copy } from './align.js';
import { withAsides } from './asides.js';
import { withoutHarmlessClauses } from './clauses.js';
import { opensException } from './copyleft.js';
import { findMentions } from './names.js';
import { leavesOthersInView } from './other-terms.js';
import { isCopyrightLine, type Sentence } from './sentence.js';
import { withoutStockPhrases } from './stock-phrases.js';
import { CREDITS } from './vocabulary.js';
import { isCapitalized, LINK, sentencesOf, spell, type Word } from './words.js';

/** After the project's own license, these open the part that is about other parties' work. */
const OPENS_THIRD_PARTY = new RegExp(
  '\\b(?:(?:third|3 rd) ?party|dependencies|depends on' +
    '|(?:bundled|external|vendored|other|used|following(?= (?!license|notice))) (?:open source )?' +
    '(?:licenses?|notices?|software|components|libraries|code|projects?|packages))\\b' +
    '|^(?:\\S+ ){0,2}(?:credits|acknowledge?ments?|attributions?|libraries|subcomponents)(?: \\S+)?$',
);
const NAMES_WHAT_IS_BUNDLED = new RegExp(
  '(?<!\\b(?:that|which|if|when) (?:\\S+ ){0,3})\\b' +
    '(?:uses|includes|contains|bundles|ships|embeds|incorporates|depends on)\\b|\\bcopyright (?:c |\\d)',
);
const LISTS_PEOPLE =
  /\b(?:authors|contributors|maintainers|developers|thanks|credits|holders|by)\b|^copyright(?: c| copyright| \d+)+$/;
/** Stands for words of a license that were taken out, so that no name or phrase forms across them. */
const GAP = '|';
const LONGEST_HEADING = 8;

/** The words that belong to no copy of a license. */
export function wordsOutside(words: Word[], copies: Copy[]): Word[] {
  const claimed = new Uint8Array(words.length);
  for (const { start, end } of copies.flatMap((copy) => [copy, ...copy.extras])) claimed.fill(1, start, end);
  const outside: Word[] = [];
  for (const word of words) {
    if (claimed[word.position]) continue;
    if (claimed[word.position - 1]) outside.push({ ...word, text: GAP }, { ...word, startsSentence: true });
    else outside.push(word);
  }
  return outside;
}

/** Reads the words outside the licenses as sentences. Names and stock phrases may run across a line or a full stop. */
export function readSentences(outside: Word[], copies: Copy[]): Sentence[] {
  const firstCopyAt = copies[0]?.start ?? Infinity;
  const lastCopyAt = copies.at(-1)?.start ?? -1;
  const namesInText = namesIn(outside);
  const notStock = new Set(withoutStockPhrases(outside));
  const mentions = findMentions(outside).filter((mention) => mention.words.some((word) => notStock.has(word)));
  const mentionAt = new Map(mentions.map((mention) => [mention.words[0]!, mention]));
  const named = new Set(mentions.flatMap((mention) => mention.words));
  const licenses = [...new Set([...copies, ...mentions].map(({ id }) => id))];
  const keepsNotices = !licenses.some((id) => /^(?:MIT-0|0BSD|Unlicense|CC0|WTFPL)/.test(id));
  let followsLicense = false;
  let isThirdParty = false;
  let hasOthersInView = false;
  let isInException = false;
  let end = 0;
  let isAmongNames = false;
  const split = sentencesOf(outside.filter((word) => word.text !== GAP)).flatMap(splitAfterCompanies);
  const knownNames = partsOf(
    split.flatMap((words) => (isCopyrightLine({ words }) ? words : words.filter(({ text }) => text === LINK))),
  );
  const sentences = split.map((words) => {
    followsLicense ||= words[0]!.position > firstCopyAt;
    const spelled = spell(words);
    // An exception runs to the next license text. It speaks of other software itself, so only a heading, or
    // word of what is bundled, leaves it.
    isInException &&= words[0]!.position - end < LONGEST_HEADING && !NAMES_WHAT_IS_BUNDLED.test(spelled);
    isInException ||= opensException(spelled);
    isAmongNames &&= words[0]!.position - end < LONGEST_HEADING && !words.at(-1)!.endsStatement;
    end = words.at(-1)!.position;
    const mayOpen = followsLicense && (!isInException || words.length < LONGEST_HEADING);
    isThirdParty ||= mayOpen && (OPENS_THIRD_PARTY.test(spelled) || (end > firstCopyAt && CREDITS.test(spelled)));
    isInException &&= !isThirdParty;
    hasOthersInView = leavesOthersInView(spelled, hasOthersInView);
    const sentence = {
      words,
      own: words.filter((word) => notStock.has(word) && !named.has(word)),
      mentions: words.flatMap((word) => mentionAt.get(word) ?? []),
      followsLicense,
      followsCopy: words[0]!.position > firstCopyAt,
      isThirdParty,
      hasOthersInView,
      isInException,
      precedesCopy: words[0]!.position < lastCopyAt,
      keepsNotices,
      namesInText,
      knownNames,
      isAmongNames,
    };
    isAmongNames ||= !words.at(-1)!.endsStatement && LISTS_PEOPLE.test(spelled);
    followsLicense ||= sentence.mentions.length > 0;
    return withoutHarmlessClauses(sentence, licenses);
  });
  return withAsides(sentences, copies);
}

/** The stop of "Ltd." may also end a copyright line, and what follows is then no part of the holder's name. */
function splitAfterCompanies(words: Word[]): Word[][] {
  const at = words.findIndex((word, index) => {
    const before = words[index - 1];
    return before?.endsStatement && /^(?:Inc|Ltd|Corp|Co)$/.test(before.raw) && !word.isJoined && isCapitalized(word);
  });
  return at < 0 ? [words] : [words.slice(0, at), words.slice(at)];
}

function namesIn(words: Word[]): Set<string> {
  const titles = sentencesOf(words).filter((sentence) => sentence.at(-1)!.text === 'license');
  const isInTitle = new Set(titles.flat());
  return partsOf(words.filter((word) => !isInTitle.has(word)));
}

const partsOf = (words: Word[]): Set<string> =>
  new Set(words.flatMap(({ raw }) => raw.toLowerCase().split(/[^\p{L}]+/u)));
