import type { Mention } from './names.js';
import { concernsTerms } from './vocabulary.js';
import { spell, type Word } from './words.js';

/** A sentence outside any license's own text. */
export interface Sentence {
  words: Word[];
  /** Its words that are neither a stock phrase nor a license's name. */
  own: Word[];
  mentions: Mention[];
  /** Whether a license's name or text comes earlier, and whether its text does. */
  followsLicense: boolean;
  followsCopy: boolean;
  /** Whether it follows a heading for third-party notices. */
  isThirdParty: boolean;
  /** Whether third parties were spoken of, and no edition or work of the author's since. */
  hasOthersInView: boolean;
  /** Whether it follows the opening of an extra permission. */
  isInException: boolean;
  /** What it is about, when that is something other than the license of the software. */
  aside?: 'mark' | 'offer' | 'exception' | 'restatement';
  /** False when the text has a license that lets notices be dropped. */
  keepsNotices: boolean;
  /** Whether a license's own text comes later. */
  precedesCopy: boolean;
  /** The words and parts of links that the text uses outside titles that end in "license". */
  namesInText: ReadonlySet<string>;
  /** The words of the text's copyright lines and links. */
  knownNames: ReadonlySet<string>;
  /** Whether it follows a heading for a list of people. */
  isAmongNames: boolean;
}

const COPYRIGHT_LINE = /^(?:\S+ ){0,4}?(?:copyright|c \d{4})(?! notice)(?: |$)|^\d{4} /;
export const LONGEST_SENTENCE = 300;

export const isCopyrightLine = (sentence: Pick<Sentence, 'words'>): boolean =>
  COPYRIGHT_LINE.test(spell(sentence.words));

/** A copyright line that says nothing of terms. "Grant" is also a given name. */
export const isListOfHolders = (sentence: Sentence): boolean =>
  isCopyrightLine(sentence) && !sentence.own.some((word) => concernsTerms(word) && word.raw !== 'Grant');

export function partOf(sentence: Sentence, words: Word[]): Sentence {
  const own = sentence.own.filter((word) => words.includes(word));
  return { ...sentence, words, own, mentions: sentence.mentions.filter((name) => words.includes(name.words[0]!)) };
}
